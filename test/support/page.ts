/** The page's side of `browser.ts`. */
import { answer } from '../../src/cli/chrome/exchange.ts';
import * as forel from '../../src/index.ts';

export type Request = ({ name: string; file?: string } | { source: string }) & { args: unknown[] };

const functions = forel as unknown as Record<string, (...args: unknown[]) => unknown>;

/** One for the page, as an application would have, so that shaders compile once. */
let context: unknown;

async function callOnGpu(name: string, args: unknown[]): Promise<unknown> {
  context ??= functions.createContext({ backend: 'webgpu' });
  const [inputs, options] = args.length > 1 ? [args.slice(0, -1), args.at(-1)] : [args, {}];
  return functions[name](...inputs, { ...(options as object), context: await context });
}

/** Imports a module of this folder. Written here, it would make Vite add its client to the page. */
type Load = (file: string) => Promise<typeof functions>;

export async function handle(request: Request, load: Load): Promise<unknown> {
  if ('source' in request) return new Function(`return ${request.source}`)()(forel, ...request.args);
  const { file, name, args } = request;
  return file ? (await load(file))[name](...args) : callOnGpu(name, args);
}

export function serve(url: string, load: Load): Promise<void> {
  return answer(url, (request: Request) => handle(request, load));
}
