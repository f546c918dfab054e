import { ForelError } from '../../base/errors.ts';
import { PAGES } from './core.ts';
import type { Command, Reply } from './thread.ts';
import source from './worker.ts?script';

/** Node's own modules, asked for in a way that bundlers leave alone. */
export const builtin: typeof process.getBuiltinModule | undefined = globalThis.process?.getBuiltinModule;

interface Port {
  postMessage(message: unknown): void;
  terminate(): unknown;
  ref?(): void;
  unref?(): void;
}

let url: string | undefined;

function spawn(onReply: (reply: Reply) => void, onEnd: (cause: unknown) => void): Port {
  if (builtin) {
    const worker = new (builtin('node:worker_threads').Worker)(source, { eval: true, execArgv: [], env: {} });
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
  /** Why it has ended, if it has. */
  failure?: unknown;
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

  send(commands: Command[]): Promise<Uint8Array[]> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.port.postMessage({ pages: PAGES, commands });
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
