/** One request and its reply, through a mailbox URL. Node calls `ask`, and the page `answer`. */
import { ForelError, type ForelErrorCode } from '../../base/errors.ts';
import { decode, encode } from './wire.ts';

interface Failure {
  name: string;
  message: string;
  code?: ForelErrorCode;
  stack?: string;
}

type Reply = { value: unknown } | { failure: Failure };

async function transfer(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (!response.ok) throw new ForelError('internal', `the mailbox answered with status ${response.status}`);
  return response;
}

async function send(url: string, body: Uint8Array<ArrayBuffer>): Promise<void> {
  await transfer(url, { method: 'PUT', body });
}

async function receive(url: string): Promise<unknown> {
  return decode(new Uint8Array(await (await transfer(url)).arrayBuffer()));
}

/**
 * Posts the request to the mailbox, calls `wake` to make the page answer, and returns the page's result or throws its
 * error.
 */
export async function ask(url: string, request: unknown, wake: () => Promise<unknown>): Promise<unknown> {
  await send(url, encode(request));
  await wake();
  const reply = (await receive(url)) as Reply;
  if ('value' in reply) return reply.value;
  const { name, message, code, stack } = reply.failure;
  const error = name === 'ForelError' && code ? new ForelError(code, message) : new Error(message);
  throw Object.assign(error, { name, stack: stack ?? error.stack });
}

export async function answer<Request>(
  url: string,
  handle: (request: Request) => Promise<unknown>,
): Promise<void> {
  let reply: Uint8Array<ArrayBuffer>;
  try {
    reply = encode({ value: await handle((await receive(url)) as Request) });
  } catch (error) {
    const { name, message, code, stack }: Failure = error instanceof Error ? error : new Error(String(error));
    reply = encode({ failure: { name, message, code, stack } });
  }
  await send(url, reply);
}
