/** The page's side of `browser.ts`. */
import { answer } from '../../src/cli/chrome/exchange.ts';
import * as forel from '../../src/index.ts';

export type Request = { name: string; args: unknown[] } | { source: string; args: unknown[] };

const functions = forel as unknown as Record<string, (...args: unknown[]) => unknown>;

/** One for the page, as an application would have, so that shaders compile once. */
let context: unknown;

async function callOnGpu(name: string, args: unknown[]): Promise<unknown> {
  context ??= functions.createContext({ backend: 'webgpu' });
  const [inputs, options] = args.length > 1 ? [args.slice(0, -1), args.at(-1)] : [args, {}];
  return functions[name](...inputs, { ...(options as object), context: await context });
}

export function serve(url: string): Promise<void> {
  return answer(url, async (request: Request) =>
    'name' in request
      ? callOnGpu(request.name, request.args)
      : new Function(`return ${request.source}`)()(forel, ...request.args),
  );
}
