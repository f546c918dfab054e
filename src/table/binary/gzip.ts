import { checkLimit } from '../limits.ts';

/** Decompresses gzip. The size limit is checked on the actual output, since the size in the file may be false. */
export async function gunzip(bytes: Uint8Array): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  await new Blob([bytes as BlobPart])
    .stream()
    .pipeThrough(new DecompressionStream('gzip'))
    .pipeTo(
      new WritableStream({
        write(chunk: Uint8Array): void {
          size += chunk.length;
          checkLimit('bytes when unpacked', size);
          chunks.push(chunk);
        },
      }),
    );
  // Joining them in a Blob would take two more copies.
  const whole = new Uint8Array(size);
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}
