import base64 from '../../../assembly/index.ts?wasm';
import { ForelError } from '../../base/errors.ts';
import { noWork, type Work } from '../contract.ts';

const PAGE = 2 ** 16;
/** WebAssembly memory never shrinks, so only an instance that has not grown is kept for the next call. */
const KEEP_BYTES = 2 ** 26;

type Routine = (...addressesAndNumbers: number[]) => number;

/** The exports of `assembly/index.ts`. */
type Exports = {
  memory: WebAssembly.Memory;
  heapBase: WebAssembly.Global;
  RADIUS: WebAssembly.Global;
} & Record<
  | 'assign'
  | 'rankRepeatedly'
  | 'setCenters'
  | 'setPoints'
  | 'relabel'
  | 'setLabels'
  | 'moveAll'
  | 'setSums'
  | 'coarsenRows'
  | 'coarseRowBytes'
  | 'packRows'
  | 'place'
  | 'setRows'
  | 'restartSeeding'
  | 'seedingTotal'
  | 'seedNext'
  | 'setSeeding'
  | 'exactLengths'
  | 'nextUnmeasured'
  | 'listHopeful'
  | 'shiftSums'
  | 'sumByLabel'
  | 'listBytes'
  | 'coarsen'
  | 'coarseStripeBytes'
  | 'markSphere'
  | 'moveSummands'
  | 'sumsToFloats'
  | 'rowBytes'
  | 'setCopies'
  | 'toRows'
  | 'reduce'
  | 'setLaw'
  | 'openLists'
  | 'scanAll'
  | 'scanTree'
  | 'setQueries'
  | 'setTargets'
  | 'closeLists'
  | 'squaredChords',
  Routine
>;

let compiled: Promise<WebAssembly.Module> | undefined;
let idle: Exports | undefined;

async function instantiate(): Promise<Exports> {
  try {
    compiled ??= WebAssembly.compile(Uint8Array.from(atob(base64), (char) => char.charCodeAt(0)));
    return (await WebAssembly.instantiate(await compiled)).exports as Exports;
  } catch (cause) {
    const code = cause instanceof RangeError ? 'out-of-memory' : 'unavailable';
    throw new ForelError(code, `the CPU backend could not start WebAssembly SIMD: ${cause}`, { cause });
  }
}

/** A WebAssembly instance and its memory, for one call. */
export class Machine {
  readonly name = 'cpu';
  readonly code: Exports;
  readonly work: Work;
  /** Start and end of each live block, by address. */
  private readonly blocks: [number, number][] = [];

  private constructor(code: Exports, work: Work) {
    this.code = code;
    this.work = work;
  }

  static async start(work = noWork()): Promise<Machine> {
    const kept = idle;
    idle = undefined;
    return new Machine(kept ?? (await instantiate()), work);
  }

  /** The address of a new block of zeros. A vector may be loaded from any of its bytes. */
  allocate(bytes: number): number {
    const { memory, heapBase } = this.code;
    const size = Math.ceil((bytes + 16) / 64) * 64;
    let start = Math.ceil(heapBase.value / 64) * 64;
    let slot = 0;
    while (slot < this.blocks.length && this.blocks[slot][0] - start < size) start = this.blocks[slot++][1];
    const used = memory.buffer.byteLength;
    if (start + size > used) memory.grow(Math.ceil((start + size - used) / PAGE));
    new Uint8Array(memory.buffer, start, size).fill(0);
    this.blocks.splice(slot, 0, [start, start + size]);
    this.work.peakBytes = Math.max(this.work.peakBytes, start + size);
    return start;
  }

  /** The address of a new copy of `array`. */
  put(array: ArrayBufferView): number {
    const address = this.allocate(array.byteLength);
    this.write(address, array);
    return address;
  }

  write(address: number, { buffer, byteOffset, byteLength }: ArrayBufferView): void {
    new Uint8Array(this.code.memory.buffer).set(new Uint8Array(buffer, byteOffset, byteLength), address);
  }

  /** A copy of the bytes at `address`. */
  read(address: number, bytes: number): ArrayBuffer {
    return this.code.memory.buffer.slice(address, address + bytes);
  }

  free(...addresses: number[]): void {
    for (let slot = this.blocks.length - 1; slot >= 0; slot--) {
      if (addresses.includes(this.blocks[slot][0])) this.blocks.splice(slot, 1);
    }
  }

  close(): void {
    if (this.code.memory.buffer.byteLength <= KEEP_BYTES) idle = this.code;
  }
}
