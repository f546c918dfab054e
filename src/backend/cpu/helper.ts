import { ForelError } from '../../base/errors.ts';
import { PAGES } from './core.ts';
import type { Command, Reply } from './thread.ts';
import source from './worker.ts?script';

/** Loads Node's built-in modules in a way that bundlers ignore. Undefined in a browser. */
export const builtin: typeof process.getBuiltinModule | undefined = globalThis.process?.getBuiltinModule;

/** Whether `SharedArrayBuffer` may be used: always in Node, and on a page only if it is cross-origin isolated. */
const CAN_SHARE_MEMORY = globalThis.crossOriginIsolated ?? Boolean(builtin);

interface Port {
  postMessage(message: unknown): void;
  terminate(): unknown;
  ref?(): void;
  unref?(): void;
}

let url: string | undefined;

function spawn(onReply: (reply: Reply) => void, onEnd: (cause: unknown) => void): Port {
  if (builtin) {
    // A worker makes little garbage, so a small young generation saves memory.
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

/** One worker, in a browser or in Node. It keeps a Node process alive only while a reply is pending. */
export class Helper {
  /** The programs that the worker has loaded. Commands refer to them by index. */
  readonly programs: string[] = [];
  /** The end of the memory that earlier calls have written to; see `Core`. */
  used = 0;
  /** Why the worker has ended, if it has. */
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
   * Copies bytes for sending to the worker. One reused shared buffer avoids a second copy, and garbage that would
   * double a call's memory. Without shared memory the copy is cloned, not transferred, because a transfer would detach
   * a buffer on this thread (see `PAGES`).
   */
  copy(bytes: Uint8Array, opensBatch: boolean): Uint8Array {
    if (!CAN_SHARE_MEMORY) return bytes.slice();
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
      this.port.postMessage({ pages: PAGES, shares: CAN_SHARE_MEMORY, commands });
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
