import { noWork } from '../contract.ts';
import { cannotStart, compile } from './compile.ts';
import { type Code, Core, PAGES } from './core.ts';
import type { Pool } from './pool.ts';
import type { Thread } from './thread.ts';

const PAGE = 2 ** 16;

interface Store {
  memory: WebAssembly.Memory;
  programs: Map<string, WebAssembly.Exports>;
  used: number;
}

/**
 * Up to two memories kept for reuse by the next call and its `Workspace`. One that has grown is dropped, because
 * WebAssembly memory never shrinks.
 */
const kept: Store[] = [];

/** The CPU backend, open for one call: the calling thread's core, and the workers that the call has borrowed. */
export class Machine extends Core {
  readonly name = 'cpu';
  readonly slice = 2 ** 26;
  readonly memory: WebAssembly.Memory;
  private readonly programs: Store['programs'];
  private readonly pool?: Pool;
  private readonly threads: Thread[] = [];
  private spare = new Float32Array();
  private closed = false;

  constructor(work = noWork(), pool?: Pool) {
    const idle = kept.pop();
    super(work, idle?.used ?? 0);
    this.pool = pool;
    try {
      this.memory = idle?.memory ?? new WebAssembly.Memory({ initial: PAGES });
    } catch (cause) {
      throw cannotStart(cause);
    }
    this.programs = idle?.programs ?? new Map();
  }

  /**
   * The cores for a job of about `cost` coordinate pairs that splits into at most `most` parts: workers, or only the
   * calling thread if workers would not be quicker.
   */
  async cores(cost: number, most: number): Promise<Core[]> {
    const { pool, threads } = this;
    const wanted = pool?.worth(cost, most) ?? 1;
    if (pool && wanted > 1) await pool.lend(threads, wanted, this.work);
    return wanted > 1 && threads.length > 1 ? threads.slice(0, wanted) : [this];
  }

  async load<Name extends string>(program: string): Promise<Code<Name>> {
    const { memory, programs } = this;
    if (!programs.has(program))
      programs.set(
        program,
        (await WebAssembly.instantiate(await compile(program), { env: { memory } })).exports,
      );
    return programs.get(program) as Code<Name>;
  }

  write(address: number, { buffer, byteOffset, byteLength }: ArrayBufferView): void {
    new Uint8Array(this.memory.buffer).set(new Uint8Array(buffer, byteOffset, byteLength), address);
  }

  async read(address: number, bytes: number): Promise<Uint8Array> {
    // Wait for the caller's other synchronous commands. They may grow the memory, which would detach an earlier view.
    await undefined;
    return new Uint8Array(this.memory.buffer, address, bytes);
  }

  /** A reused array, valid until the next call of `scratch`. */
  readonly scratch = (length: number): Float32Array => {
    if (this.spare.length < length) this.spare = new Float32Array(length);
    return this.spare.subarray(0, length);
  };

  /** Grows the memory to hold `bytes` of blocks. */
  reserve(bytes: number): void {
    this.clear(0, 0, bytes + PAGE);
  }

  close(): void {
    const { memory, programs, threads, work } = this;
    if (this.closed) return;
    this.closed = true;
    work.peakBytes = Math.max(
      work.peakBytes,
      threads.reduce((sum, { peak }) => sum + peak, this.peak),
    );
    this.pool?.takeBack(threads);
    if (memory.buffer.byteLength <= PAGES * PAGE && kept.length < 2)
      kept.push({ memory, programs, used: this.used });
  }

  protected clear(start: number, end: number, size: number): void {
    const { memory } = this;
    new Uint8Array(memory.buffer).fill(0, start, end);
    if (size > memory.buffer.byteLength) memory.grow(Math.ceil((size - memory.buffer.byteLength) / PAGE));
  }
}

/** The `Machine` for a call's float64 stages. A GPU call gets one on first use, with the context's threads. */
export function hostOf(backend: object): Machine {
  if (backend instanceof Machine) return backend;
  const session = backend as { pool?: Pool; host?: Machine };
  session.host ??= new Machine(undefined, session.pool);
  return session.host;
}
