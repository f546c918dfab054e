/** What each way of loading the package must print: both backends' labels. */
export async function cluster({ createContext, treeCut }) {
  const lines = [];
  for (const backend of ['webgpu', 'cpu']) {
    const result = await treeCut([[0], [1], [8], [9]], { k: 2, context: await createContext({ backend }) });
    lines.push(`${result.backend} ${result.labels}`);
  }
  return lines.join('; ');
}
