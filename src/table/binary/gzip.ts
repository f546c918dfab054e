import { checkLimit } from '../limits.ts';

/** Stops at the limit, whatever size the file claims. */
export async function gunzip(bytes: Uint8Array): Promise<Uint8Array> {
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      size += chunk.length;
      checkLimit('bytes when unpacked', size);
      controller.enqueue(chunk);
    },
  });
  const chunks: BlobPart[] = [];
  await new Blob([bytes as BlobPart])
    .stream()
    .pipeThrough(new DecompressionStream('gzip'))
    .pipeThrough(counter)
    .pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk as BlobPart) }));
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
