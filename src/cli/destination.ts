/** Output files: which file a path names, whether it can be written, and writing it whole or not at all. */
import { type BigIntStats, constants } from 'node:fs';
import { access, readlink, realpath, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import writeFileAtomic from 'write-file-atomic';
import { invalid } from '../errors.ts';
import { reason } from './files.ts';
import { holdSignals, interrupted } from './interruption.ts';

export type Chunks = Iterable<Uint8Array | string>;

/** As many as Linux follows. */
const MOST_LINKS = 40;

function statsOf(path: string): Promise<BigIntStats | undefined> {
  return stat(path, { bigint: true }).catch(() => undefined);
}

export function identityOf({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
}

/** The path without links, even where its end does not exist yet. */
async function trueName(path: string, links = 0): Promise<string> {
  const real = await realpath(path).catch(() => undefined);
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = await trueName(dirname(path), links);
  const name = join(folder, basename(path));
  const target = links < MOST_LINKS && (await readlink(name).catch(() => undefined));
  return target ? trueName(resolve(folder, target), links + 1) : name;
}

/** The same text for every name of one file, through links too. A device or a pipe has none. */
export async function locate(path: string): Promise<string | undefined> {
  const name = await trueName(path);
  const stats = (await statsOf(path)) ?? (await statsOf(name));
  if (stats) return stats.isFile() ? identityOf(stats) : undefined;
  // The usual file systems of macOS and Windows ignore letter case.
  return process.platform === 'linux' ? name : name.normalize().toLowerCase();
}

/** Its folder must exist, unless that is `newFolder`, which the run makes. */
export async function checkWritable(flag: string, path: string, newFolder?: string): Promise<void> {
  const existing = await statsOf(path);
  if (existing?.isDirectory() || /^$|\/$/.test(path)) {
    throw invalid(`${flag} takes a file, not the folder "${path}"`);
  }
  let folder = dirname(await trueName(path));
  if (newFolder !== undefined && folder === (await trueName(newFolder))) {
    while (!(await statsOf(folder)) && dirname(folder) !== folder) folder = dirname(folder);
  }
  // A file is replaced by way of its folder.
  const needed = [...(existing ? [path] : []), ...(existing?.isFile() === false ? [] : [`${folder}/.`])];
  await Promise.all(needed.map((place) => access(place, constants.W_OK))).catch((error) =>
    Promise.reject(invalid(`cannot write ${path}: ${reason(error)}`)),
  );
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
