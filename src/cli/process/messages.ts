import { getSystemErrorMap } from 'node:util';
import { ForelError } from '../../base/errors.ts';
import { printAbove } from './progress.ts';

let quiet = false;
let severalFiles = false;

export function keepQuiet(): void {
  quiet = true;
}

export function nameFiles(): void {
  severalFiles = true;
}

/** Text from files and their names must not steer the terminal, or reorder what it shows. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\uFFFD');
}

/** Later lines are indented, so that none can pose as a message of its own. */
function print(message: string): void {
  printAbove(`${message.split('\n').map(printable).join('\n  ')}\n`);
}

/** Tells the user, on standard error. */
export function say(message: string): void {
  if (!quiet) print(message);
}

/** Tells the user of one file, which is named only after `nameFiles`. */
export function sayOf(file: string, message: string): void {
  say(severalFiles ? `${file}: ${message}` : message);
}

export function complain(message: string): void {
  print(`error: ${message}`);
}

/** A system error in words, without its code and call. */
export function reason({ errno = 0, message }: NodeJS.ErrnoException): string {
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

export function isInputError(error: unknown): error is ForelError {
  return error instanceof ForelError && ['invalid-input', 'too-large'].includes(error.code);
}

/** Runs `action`, and rewrites its complaint if the input is at fault. */
export async function rewording<T>(
  action: () => T | Promise<T>,
  reword: (message: string) => string,
): Promise<T> {
  try {
    return await action();
  } catch (cause) {
    if (!isInputError(cause)) throw cause;
    throw new ForelError(cause.code, reword(cause.message), { cause });
  }
}
