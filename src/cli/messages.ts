import { ForelError } from '../errors.ts';

/** Tells the user, on standard error. A file's text must not reach the terminal as control codes. */
export function say(message: string): void {
  process.stderr.write(`${message.replace(/[^\P{Cc}\n]/gu, '\uFFFD')}\n`);
}

/** Runs `action`, and rewrites its complaint if the input is at fault. */
export async function rewording<T>(
  action: () => T | Promise<T>,
  reword: (message: string) => string,
): Promise<T> {
  try {
    return await action();
  } catch (cause) {
    if (!(cause instanceof ForelError) || cause.code !== 'invalid-input') throw cause;
    throw new ForelError(cause.code, reword(cause.message), { cause });
  }
}
