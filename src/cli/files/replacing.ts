/** Without `--force`, an output replaces only an empty file, or an unedited output of its kind for the same input. */
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { dirname, relative, resolve } from 'node:path';
import { invalid } from '../../base/errors.ts';
import { statsOf } from './places.ts';
import { streamAt } from './write.ts';

export type IsEarlier = (bytes: Buffer) => boolean | Promise<boolean>;

/**
 * Appends a checksum of the report and of the input's path relative to it, by which a later run recognises an unedited
 * report.
 */
export function withChecksum(report: string, path: string, file: string): string {
  const input = file === '-' ? file : relative(dirname(path), file);
  return `${report}<!-- ${createHash('sha256').update(input).update(report).digest('hex')} -->\n`;
}

export function isEarlierReport(bytes: Buffer, path: string, file: string): boolean {
  const text = bytes.toString();
  return text === withChecksum(text.slice(0, text.lastIndexOf('<!-- ')), path, file);
}

/**
 * Whether every line ends with a `run` field that names one of the `files`. Only that field is parsed, as a line may be
 * too long for a string.
 */
export function isEarlierJson(bytes: Buffer, files: readonly string[]): boolean {
  const inputs = new Set(files.map((file) => resolve(file)));
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf('\n', start) + 1 || bytes.length;
    const line = bytes.subarray(start, end);
    const at = line.lastIndexOf(',"run":{"file":');
    if (at < 0) return false;
    const { run, ...later } = JSON.parse(`{${line.subarray(at + 1)}`);
    if (Object.keys(later).length > 0 || !inputs.has(resolve(run.file))) return false;
    start = end;
  }
  return true;
}

export async function checkReplaceable(flag: string, path: string, isEarlier: IsEarlier): Promise<void> {
  const stats = await statsOf(path);
  if (!stats?.isFile() || stats.size === 0n || streamAt(path)) return;
  // A file that cannot be read or parsed is no output of ours.
  const earlier = await readFile(path)
    .then(isEarlier)
    .catch(() => false);
  if (earlier) return;
  throw invalid(
    `${flag} would replace ${path}, which is not an unedited output for this input; choose another name, or give --force`,
  );
}
