import { writeFile } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import writeFileAtomic from 'write-file-atomic';
import { holdSignals, interrupted } from '../process/interruption.ts';
import { reason } from '../process/messages.ts';
import { statsOf, trueName } from './places.ts';

export type Chunks = Iterable<Uint8Array | string>;

/** A reader such as `head` may leave early, which is no fault. */
export function isClosedPipe(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'EPIPE';
}

/** Writes to standard output, or to a file that appears whole or not at all. */
export async function writeOutput(path: string | undefined, chunks: Chunks): Promise<void> {
  if (path === undefined) return pipeline(chunks, process.stdout, { end: false });
  // A device or a named pipe must be written to, not replaced.
  if ((await statsOf(path))?.isFile() === false) return writeFile(path, chunks);
  const release = holdSignals();
  try {
    // The library's own write is one call, which a full disk can cut short without an error.
    const tmpfileCreated = (temporary: string) => writeFile(temporary, chunks, { signal: interrupted });
    await writeFileAtomic(await trueName(path), '', { tmpfileCreated });
  } catch (cause) {
    throw new Error(`cannot write ${path}: ${reason(cause as Error)}`, { cause });
  } finally {
    release();
  }
}
