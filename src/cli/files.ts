import { constants } from 'node:fs';
import { access, readFile, realpath, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { getSystemErrorMap } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { invalid } from '../errors.ts';

function reason({ errno = 0, message }: NodeJS.ErrnoException): string {
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

export function readInput(path: string): Promise<Uint8Array> {
  return readFile(path).catch((error) => Promise.reject(invalid(reason(error))));
}

/** Files are compared by identity, since a link or another spelling can name the same one. */
async function identify(
  path: string,
): Promise<{ id: string; regular: boolean; folder: boolean } | undefined> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  return stats && { id: `${stats.dev}:${stats.ino}`, regular: stats.isFile(), folder: stats.isDirectory() };
}

/** Refuses, before any work, a path that is an input or that cannot be written. */
export async function checkOutput(flag: string, path: string, inputs: readonly string[]): Promise<void> {
  const existing = await identify(path);
  if (existing?.folder || /^$|\/$/.test(path))
    throw invalid(`${flag} takes a file, not the folder "${path}"`);
  for (const input of inputs) {
    if (existing?.regular && existing.id === (await identify(input))?.id) {
      throw invalid(`${flag} would overwrite the input ${input}; choose another name`);
    }
  }
  await access(existing ? path : `${dirname(path)}/.`, constants.W_OK).catch((error) =>
    Promise.reject(invalid(`cannot write ${path}: ${reason(error)}`)),
  );
}

/** Refuses two outputs that are one file, whether or not it exists yet. */
export async function checkApart(out: string, model: string): Promise<void> {
  const place = async (path: string): Promise<string> =>
    (await identify(path))?.id ?? join(await realpath(dirname(path)), basename(path));
  if ((await place(out)) === (await place(model))) throw invalid(`--out and --model both name ${model}`);
}

/** Writes to standard output, or to a file that appears whole or not at all. */
export async function writeOutput(
  path: string | undefined,
  chunks: Iterable<Uint8Array | string>,
): Promise<void> {
  if (path === undefined) return pipeline(chunks, process.stdout, { end: false });
  // A device or a named pipe must be written to, not replaced.
  if ((await identify(path))?.regular === false) return writeFile(path, chunks);
  return writeFileAtomic(path, Buffer.concat(Array.from(chunks, (chunk) => Buffer.from(chunk))));
}
