/** An output may replace only an empty file or an earlier output of its kind, as a name is easily given by mistake. */
import { readFile } from 'node:fs/promises';
import { invalid } from '../../base/errors.ts';
import { statsOf } from './places.ts';
import { streamAt } from './write.ts';

type Test = (bytes: Buffer) => boolean | Promise<boolean>;

const opening = (bytes: Buffer): string => bytes.toString('utf8', 0, 1 << 20);

/** How each kind of output is known. Rows are known only beside their input. */
export const IS_EARLIER = {
  model: (bytes) => /^\uFEFF?\s*\{\s*"format":\s*"forel-model"/.test(opening(bytes)),
  summary: (bytes) =>
    /^\uFEFF?cluster,size,.*\bcentral_rows\b/.test(opening(bytes)) ||
    /^.*\n.*"properties":\{"cluster":0,"size":\d+,"part":"outline"/.test(opening(bytes)),
  report: (bytes) => opening(bytes).startsWith('<!doctype html>') && bytes.includes('<p>Made by forel '),
  out: (bytes) => opening(bytes).startsWith('{"') && bytes.includes('"run":{"file":'),
} satisfies Record<string, Test>;

export async function checkReplaceable(flag: string, path: string, isEarlier: Test): Promise<void> {
  const stats = await statsOf(path);
  if (!stats?.isFile() || stats.size === 0n || streamAt(path)) return;
  // A file that cannot be read is not plainly anything.
  const earlier = await readFile(path)
    .then(isEarlier)
    .catch(() => false);
  if (earlier) return;
  throw invalid(
    `${flag} would replace ${path}, which is not an earlier output of that kind; choose another name, or give --force`,
  );
}
