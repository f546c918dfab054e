import { getSystemErrorMap } from 'node:util';
import { ForelError } from '../../base/errors.ts';
import { printAbove } from './progress.ts';

let quiet = false;
let severalFiles = false;

export function resetMessages(): void {
  quiet = severalFiles = false;
}

export function keepQuiet(): void {
  quiet = true;
}

/** Makes `sayOf` prefix each note with its file's name, for a run that reads several files. */
export function nameFiles(): void {
  severalFiles = true;
}

/**
 * Replaces control and bidirectional characters, so that text from a file cannot control the terminal or reorder its
 * display.
 */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\uFFFD');
}

/** Prints a message. Later lines are indented, so that none can be mistaken for a separate message. */
function print(message: string): void {
  printAbove(`${message.split('\n').map(printable).join('\n  ')}\n`);
}

/** Prints a note on standard error, unless --quiet is set. */
export function say(message: string): void {
  if (!quiet) print(message);
}

/** Prints a note about one file, prefixed with its name if `nameFiles` has been called. */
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

/** Runs `action`, and rewrites the message of any input error with `reword`. */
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
