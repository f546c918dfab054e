import program from '../../../assembly/programs/host.ts?wasm';
import type { Code } from './core.ts';
import { Machine } from './machine.ts';

type Routine = 'exactLengths' | 'nextUnmeasured' | 'listHopeful' | 'shiftSums' | 'sumByLabel';

/**
 * Memory for the host's float64 passes. Its arrays lie in a WebAssembly memory that never grows, so they stay valid,
 * and routines can take them by `byteOffset`. Without a `Machine` they are plain arrays.
 */
export class Workspace {
  readonly code?: Code<Routine>;
  private readonly machine?: Machine;

  constructor(machine?: Machine, code?: Code<Routine>) {
    this.machine = machine;
    this.code = code;
  }

  /** A workspace with room for `bytes`. It uses plain arrays if WebAssembly is forbidden or lacks the memory. */
  static async of(bytes: number): Promise<Workspace> {
    try {
      const machine = new Machine();
      machine.reserve(bytes);
      return new Workspace(machine, await machine.load(program));
    } catch {
      return new Workspace();
    }
  }

  /** An array of zeros. */
  array<T>(
    Values: {
      new (length: number): T;
      new (buffer: ArrayBuffer, at: number, length: number): T;
      BYTES_PER_ELEMENT: number;
    },
    length: number,
  ): T {
    const { machine } = this;
    if (!machine) return new Values(length);
    const { buffer } = machine.memory;
    // If this allocation grows the memory after all, `buffer` is detached and the constructor throws.
    return new Values(buffer, machine.allocate(length * Values.BYTES_PER_ELEMENT), length);
  }

  free(...arrays: ArrayBufferView[]): void {
    this.machine?.free(...arrays.map(({ byteOffset }) => byteOffset));
  }

  /** Frees the memory. The workspace's arrays must not be used afterwards. */
  close(): void {
    this.machine?.close();
  }
}
