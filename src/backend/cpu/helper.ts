import { ForelError } from '../../base/errors.ts';
import { PAGES } from './core.ts';
import type { Command, Reply } from './thread.ts';
import source from './worker.ts?script';

/** Node's own modules, asked for in a way that bundlers leave alone. */
export const builtin: typeof process.getBuiltinModule | undefined = globalThis.process?.getBuiltinModule;

/** A page may share memory only if it has sent special headers. */
const SHARES = globalThis.crossOriginIsolated ?? Boolean(builtin);

interface Port {
  postMessage(message: unknown): void;
  terminate(): unknown;
  ref?(): void;
  unref?(): void;
}

let url: string | undefined;

function spawn(onReply: (reply: Reply) => void, onEnd: (cause: unknown) => void): Port {
  if (builtin) {
    // It makes little garbage, so it need not keep room for much.
    const options = { eval: true, execArgv: [], env: {}, resourceLimits: { maxYoungGenerationSizeMb: 1 } };
    const worker = new (builtin('node:worker_threads').Worker)(source, options);
    return worker.on('message', onReply).on('error', onEnd).on('exit', onEnd);
  }
  url ??= URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const worker = new Worker(url);
  worker.onmessage = ({ data }) => onReply(data);
  worker.onerror = worker.onmessageerror = (event: Event) => {
    event.preventDefault();
    onEnd((event as ErrorEvent).message);
  };
  return worker;
}

/** One worker, in a browser or in Node. It holds a Node process open only while it owes a reply. */
export class Helper {
  /** The programs that it has, by their numbers. */
  readonly programs: string[] = [];
  /** See `Core`. */
  used = 0;
  /** Why it has ended, if it has. */
  failure?: unknown;
  /** Holds the bytes of a batch, where memory may be shared. */
  private outbox?: SharedArrayBuffer;
  private filled = 0;
  private readonly port: Port;
  private readonly waiting: { resolve(reads: Uint8Array[]): void; reject(error: unknown): void }[] = [];

  constructor() {
    this.port = spawn(
      ({ reads, error }) => {
        if (error) return this.end(error instanceof RangeError ? error : died(error));
        this.waiting.shift()?.resolve(reads);
        if (!this.busy) this.port.unref?.();
      },
      (cause) => this.end(died(cause)),
    );
  }

  get busy(): boolean {
    return this.waiting.length > 0;
  }

  /**
   * A copy to send. Sharing one buffer spares a second copy, and garbage that would double a call's memory. Elsewhere
   * it is cloned, not transferred: that would detach a buffer on this thread (see `PAGES`).
   */
  copy(bytes: Uint8Array, opensBatch: boolean): Uint8Array {
    if (!SHARES) return bytes.slice();
    if (opensBatch && !this.busy) this.filled = 0;
    const at = this.filled;
    this.filled += bytes.length;
    if (!this.outbox || this.filled > this.outbox.byteLength)
      this.outbox = new SharedArrayBuffer(2 * this.filled);
    const copy = new Uint8Array(this.outbox, at, bytes.length);
    copy.set(bytes);
    return copy;
  }

  send(commands: Command[]): Promise<Uint8Array[]> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.port.postMessage({ pages: PAGES, shares: SHARES, commands });
      this.port.ref?.();
      this.waiting.push({ resolve, reject });
    });
  }

  end(failure: unknown = died('it was ended')): void {
    this.failure ??= failure;
    this.port.terminate();
    for (const { reject } of this.waiting.splice(0)) reject(this.failure);
  }
}

function died(cause: unknown): ForelError {
  return new ForelError('internal', `a worker of the CPU backend stopped: ${cause}`, { cause });
}
