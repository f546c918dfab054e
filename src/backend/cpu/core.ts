import type { Progress } from '../../base/progress.ts';
import { padded, type Work } from '../contract.ts';

/**
 * A memory's initial size: 64 MiB, which costs nothing until it is touched. It is large so that it seldom grows.
 * Growing detaches the old buffer, and from then on V8 checks for detachment on every typed-array access of the thread,
 * which slows host loops by more than half.
 */
export const PAGES = 1024;
/**
 * Allocation starts at this address. Below it is scratch space that all programs share, so nothing there survives from
 * one routine to the next.
 */
const HEAP_START = 2 ** 14;
/** The most bytes that `upload` writes between two chances to yield. */
const UPLOAD_BYTES = 2 ** 21;

/** A program's routines, which take addresses and numbers. */
export type Code<Name extends string> = Record<Name, (...addressesAndNumbers: number[]) => number>;

/**
 * One thread's WebAssembly memory, for one call. On a worker, commands are recorded and run in order at the next
 * `read`. So a routine's return value may be used only as the `bytes` argument of a `read` that directly follows it.
 */
export abstract class Core {
  readonly work: Work;
  /** Coordinate pairs to compute between two waits. */
  abstract readonly slice: number;
  /** The end of the highest block so far. */
  peak = 0;
  used: number;
  /** Start and end of each live block, by address. */
  private readonly blocks: [number, number][] = [];

  /**
   * Memory from `used` on has never been written, so it is not cleared: that would only make the system commit it
   * early.
   */
  constructor(work: Work, used: number) {
    this.work = work;
    this.used = used;
  }

  /** Instantiates a program from `assembly/programs` on this memory. */
  abstract load<Name extends string>(program: string): Promise<Code<Name>>;
  abstract write(address: number, array: ArrayBufferView): void;
  /** The bytes at `address`, valid until the core's next command. */
  abstract read(address: number, bytes: number): Promise<Uint8Array>;
  /** Fills a range with zeros, and grows the memory to `size`. */
  protected abstract clear(start: number, end: number, size: number): void;

  /**
   * Allocates a block of zeros and returns its address. It is padded, so a vector load may start at any of its bytes.
   */
  allocate(bytes: number): number {
    const size = Math.ceil((bytes + 16) / 64) * 64;
    let start = HEAP_START;
    let slot = 0;
    while (slot < this.blocks.length && this.blocks[slot][0] - start < size) start = this.blocks[slot++][1];
    this.clear(start, Math.min(start + size, this.used), start + size);
    this.used = Math.max(this.used, start + size);
    this.blocks.splice(slot, 0, [start, start + size]);
    this.peak = Math.max(this.peak, start + size);
    return start;
  }

  /** The address of a new copy of `array`. */
  put(array: ArrayBufferView): number {
    const address = this.allocate(array.byteLength);
    this.write(address, array);
    return address;
  }

  /** Like `put`, but copies in pieces and yields between them, for large arrays. */
  async upload({ buffer, byteOffset, byteLength }: ArrayBufferView, progress: Progress): Promise<number> {
    const address = this.allocate(byteLength);
    for (let at = 0; at < byteLength; at += UPLOAD_BYTES) {
      if (at > 0) await Promise.all([this.read(0, 0), progress.step()]);
      this.write(
        address + at,
        new Uint8Array(buffer, byteOffset + at, Math.min(UPLOAD_BYTES, byteLength - at)),
      );
    }
    return address;
  }

  /** Like `read`, but returns a typed array of the given class. */
  async view<T>(
    Values: { new (buffer: ArrayBuffer, at: number, length: number): T; BYTES_PER_ELEMENT: number },
    address: number,
    bytes: number,
  ): Promise<T> {
    const { buffer, byteOffset, length } = await this.read(address, bytes);
    return new Values(buffer as ArrayBuffer, byteOffset, length / Values.BYTES_PER_ELEMENT);
  }

  free(...addresses: number[]): void {
    for (let slot = this.blocks.length - 1; slot >= 0; slot--) {
      if (addresses.includes(this.blocks[slot][0])) this.blocks.splice(slot, 1);
    }
  }
}

/** Splits `size` points among the cores in whole stripes, and calls `make` with each core's range. */
export function shardsOf<T>(
  cores: Core[],
  size: number,
  make: (core: Core, first: number, count: number) => Promise<T>,
): Promise<T[]> {
  const each = padded(size / cores.length);
  return Promise.all(
    cores
      .slice(0, Math.ceil(size / each))
      .map((core, i) => make(core, i * each, Math.min(each, size - i * each))),
  );
}

/** Joins the columns that each shard computes into one table of `rows` rows, in an array from `scratch`. */
export async function sideBySide<T>(
  scratch: (length: number) => Float32Array,
  shards: T[],
  rows: number,
  columnsOf: (shard: T) => Promise<Float32Array>,
): Promise<Float32Array> {
  if (shards.length === 1) return columnsOf(shards[0]);
  const parts = await Promise.all(shards.map(columnsOf));
  const all = scratch(parts.reduce((total, { length }) => total + length, 0));
  for (let row = 0, at = 0; row < rows; row++) {
    for (const part of parts) {
      const width = part.length / rows;
      all.set(part.subarray(row * width, (row + 1) * width), at);
      at += width;
    }
  }
  return all;
}
