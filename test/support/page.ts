/** The page's side of `browser.ts`. */
import { answer } from '../../src/cli/chrome/exchange.ts';
import { decode, encode } from '../../src/cli/chrome/wire.ts';
import * as forel from '../../src/index.ts';
import { sharedDevice } from './device.ts';

interface Call {
  name: string;
  args: unknown[];
}

export type Request = (Call & { file?: string }) | { source: string; args: unknown[] };

const functions = forel as unknown as Record<string, (...args: unknown[]) => unknown>;

const device = await sharedDevice();
/** One for the page, as an application would have. */
const context = await forel.createContext({ device });

async function callOnGpu({ name, args }: Call): Promise<unknown> {
  const [inputs, options] = args.length > 1 ? [args.slice(0, -1), args.at(-1)] : [args, {}];
  return functions[name](...inputs, { ...(options as object), context });
}

/** Imports a module of this folder. Written here, it would make Vite add its client to the page. */
type Load = (file: string) => Promise<typeof functions>;

export async function handle(request: Request, load: Load): Promise<unknown> {
  if ('source' in request)
    return new Function(`return ${request.source}`)()({ ...forel, device }, ...request.args);
  return request.file ? (await load(request.file))[request.name](...request.args) : callOnGpu(request);
}

export function serve(url: string, load: Load): Promise<void> {
  return answer(url, (request: Request) => handle(request, load));
}

/** Answers a call of a public function that comes, and goes back, as base64. */
export async function serveText(text: string): Promise<string> {
  const reply = await callOnGpu(decode(Uint8Array.fromBase64(text)) as Call).then(
    (value) => ({ value }),
    ({ name, message, code, stack }) => ({ failure: { name, message, code, stack } }),
  );
  return encode(reply).toBase64();
}
