/** Whether a job that is large enough for workers gives the same on two threads as on one. */
export async function onThreads({ createContext, spanningTree }) {
  const data = Float32Array.from({ length: 11_000 * 32 }, (_, at) => Math.sin(at * at));
  const runs = [];
  for (const threads of [1, 2]) {
    const context = await createContext({ backend: 'cpu', threads });
    const { to } = await spanningTree({ data, dimensions: 32 }, { context });
    runs.push({ tree: to.join(), bytes: context.work.peakBytes });
  }
  const [one, two] = runs;
  // Workers have memory of their own, so an equal peak means that there were none.
  return `threads ${one.bytes === two.bytes ? 'unused' : one.tree === two.tree ? 'agree' : 'differ'}`;
}

/** What each way of loading the package must print: both backends' labels, and the verdict on threads. */
export async function cluster(forel) {
  const lines = [];
  for (const backend of ['webgpu', 'cpu']) {
    const context = await forel.createContext({ backend });
    const result = await forel.treeCut([[0], [1], [8], [9]], { k: 2, context });
    lines.push(`${result.backend} ${result.labels}`);
  }
  return [...lines, await onThreads(forel)].join('; ');
}
