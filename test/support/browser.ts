import { afterAll, inject } from 'vitest';
import { type Host, openHost } from './hosts.ts';
import type { Request } from './page.ts';

export type Forel = typeof import('../../src/index.ts');

type Callable = (...args: never[]) => unknown;
type FunctionName = { [Name in keyof Forel]: Forel[Name] extends Callable ? Name : never }[keyof Forel];

/** Opened on first use. In Chrome it serves all of a worker's files, so that shaders compile once. */
let opening: Promise<Host> | undefined;

// Chrome ends with the run. Another engine is a file's own.
if (inject('engine')) afterAll(async () => (await opening)?.close());

async function request(message: Request): Promise<unknown> {
  opening ??= openHost();
  return (await opening).ask(message);
}

/** Calls a public function in the page, with a WebGPU context added to its options. Fails without an adapter. */
export function onGpu<Name extends FunctionName>(
  name: Name,
  ...args: Parameters<Extract<Forel[Name], Callable>>
): Promise<Awaited<ReturnType<Extract<Forel[Name], Callable>>>> {
  return request({ name, args }) as Promise<never>;
}

/** Calls an export of a module of this folder in the page, for what is too long or too deep for `inPage`. */
export function inPageModule(file: string, name: string, ...args: unknown[]): Promise<never> {
  return request({ file, name, args }) as Promise<never>;
}

/**
 * Runs `fn` in the page. It travels as text, so it sees only its arguments; they and its result are plain data.
 * The first is the library, with the page's shared `device` added.
 */
export function inPage<Args extends unknown[], Result>(
  fn: (forel: Forel & { device: GPUDevice }, ...args: Args) => Result,
  ...args: Args
): Promise<Awaited<Result>> {
  return request({ source: fn.toString(), args }) as Promise<never>;
}
