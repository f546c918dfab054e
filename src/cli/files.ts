import { readFile } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { invalid } from '../errors.ts';

export function reason({ errno = 0, message }: NodeJS.ErrnoException): string {
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

export function readInput(path: string): Promise<Uint8Array> {
  return readFile(path).catch((error) => Promise.reject(invalid(reason(error))));
}
