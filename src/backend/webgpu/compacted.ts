import type { Session } from './session.ts';

/** Entries that a read-back takes beyond those it expects. */
const SPARE = 256;

/** A list that kernels append to: a word that counts its entries, then the entries. */
export class Compacted {
  readonly buffer: GPUBuffer;
  /** A read-back must be sized before the count is known. By default this follows the last count. */
  expected: number;
  private readonly session: Session;
  private readonly capacity: number;
  private readonly words: number;

  constructor(session: Session, label: string, capacity: number, words: number) {
    this.session = session;
    this.capacity = capacity;
    this.words = words;
    this.buffer = session.allocate(label, this.bytes(capacity));
    this.expected = capacity >> 6;
  }

  reset(): void {
    this.session.clear(this.buffer, 4);
  }

  /** What to read back. */
  get part(): [GPUBuffer, number] {
    return [this.buffer, this.bytes(Math.min(this.capacity, 2 * this.expected + SPARE))];
  }

  /** The entries, from a read-back of `part`, or from a second one if there are more. */
  async entries(read: ArrayBuffer): Promise<Int32Array> {
    const [count] = new Int32Array(read);
    this.expected = count;
    const bytes = this.bytes(count);
    const whole = bytes <= read.byteLength ? read : (await this.session.read([this.buffer, bytes]))[0];
    return new Int32Array(whole, 4, count * this.words);
  }

  /** Reads back the count alone. */
  async count(): Promise<number> {
    return new Int32Array((await this.session.read([this.buffer, 4]))[0])[0];
  }

  private bytes(entries: number): number {
    return 4 + 4 * this.words * entries;
  }
}
