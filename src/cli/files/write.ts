import { writeFile } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import writeFileAtomic from 'write-file-atomic';
import { holdSignals, interrupted } from '../process/interruption.ts';
import { reason } from '../process/messages.ts';
import { statsOf, trueName } from './places.ts';

export type Chunks = Iterable<Uint8Array | string>;

/** Whether the reader closed the pipe early, as `head` does. That is not a failure. */
export function isClosedPipe(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'EPIPE';
}

/**
 * The standard stream that a path such as /dev/stdout names. The shell may have redirected it to a file, and replacing
 * that file would lose its other contents.
 */
export function streamAt(path: string): NodeJS.WriteStream | undefined {
  if (/^\/dev\/(stdout|fd\/1)$/.test(path)) return process.stdout;
  return /^\/dev\/(stderr|fd\/2)$/.test(path) ? process.stderr : undefined;
}

async function replaceFile(path: string, chunks: Chunks): Promise<void> {
  const release = holdSignals();
  try {
    // write-file-atomic writes with a single call, which a full disk can cut short without an error. So fill its
    // temporary file here.
    const tmpfileCreated = (temporary: string) => writeFile(temporary, chunks, { signal: interrupted });
    await writeFileAtomic(await trueName(path), '', { tmpfileCreated });
  } finally {
    release();
  }
}

/** Writes to standard output, or to a file that appears whole or not at all. */
export async function writeOutput(path: string | undefined, chunks: Chunks): Promise<void> {
  const target = path === undefined ? process.stdout : (streamAt(path) ?? path);
  try {
    if (typeof target !== 'string') await pipeline(chunks, target, { end: false });
    // A device or a named pipe must be written to, not replaced.
    else if ((await statsOf(target))?.isFile() === false) await writeFile(target, chunks);
    else await replaceFile(target, chunks);
  } catch (cause) {
    if (isClosedPipe(cause)) throw cause;
    throw new Error(`cannot write ${path ?? 'standard output'}: ${reason(cause as Error)}`, { cause });
  }
}
