/** Which file a path names, and whether it can be written. */
import { type BigIntStats, constants, fstatSync } from 'node:fs';
import { access, readlink, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { invalid } from '../../base/errors.ts';
import { reason } from '../process/messages.ts';

/** The most symbolic links to follow, as on Linux. */
const MOST_LINKS = 40;

export function statsOf(path: string): Promise<BigIntStats | undefined> {
  return stat(path, { bigint: true }).catch(() => undefined);
}

function identityOf({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
}

/** Resolves symbolic links, even if the end of the path does not exist yet. */
export async function trueName(path: string, links = 0): Promise<string> {
  const real = await realpath(path).catch(() => undefined);
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = await trueName(dirname(path), links);
  const name = join(folder, basename(path));
  const target = links < MOST_LINKS && (await readlink(name).catch(() => undefined));
  return target ? trueName(resolve(folder, target), links + 1) : name;
}

/** A key that is equal for all paths to one file, including links. Undefined for a device or a pipe. */
export async function locate(path: string): Promise<string | undefined> {
  const name = await trueName(path);
  const stats = (await statsOf(path)) ?? (await statsOf(name));
  if (stats) return stats.isFile() ? identityOf(stats) : undefined;
  // The usual file systems of macOS and Windows ignore letter case.
  return process.platform === 'linux' ? name : name.normalize().toLowerCase();
}

/** The key, as from `locate`, of the file to which the shell has redirected a standard stream, if any. */
export function redirection(descriptor: number): string | undefined {
  const stats = fstatSync(descriptor, { bigint: true });
  return stats.isFile() ? identityOf(stats) : undefined;
}

/** Throws unless `path` can be written. Its folder must exist, unless it is `newFolder`, which the run creates. */
export async function checkWritable(flag: string, path: string, newFolder?: string): Promise<void> {
  const existing = await statsOf(path);
  if (existing?.isDirectory() || /^$|\/$/.test(path)) {
    throw invalid(`${flag} takes a file, not the folder "${path}"`);
  }
  let folder = dirname(await trueName(path));
  if (newFolder !== undefined && folder === (await trueName(newFolder))) {
    while (!(await statsOf(folder)) && dirname(folder) !== folder) folder = dirname(folder);
  }
  // A file is replaced by renaming a temporary one, so its folder must be writable too.
  const needed = [...(existing ? [path] : []), ...(existing?.isFile() === false ? [] : [`${folder}/.`])];
  await Promise.all(needed.map((place) => access(place, constants.W_OK))).catch((error) =>
    Promise.reject(invalid(`cannot write ${path}: ${reason(error)}`)),
  );
}
