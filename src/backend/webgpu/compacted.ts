import type { Session } from './session.ts';

/** Extra entries that a read-back takes, beyond twice the number expected. */
const EXTRA_ENTRIES = 256;

/** A list that kernels append to: a word that counts its entries, then the entries. */
export class Compacted {
  readonly buffer: GPUBuffer;
  /** The number of entries expected, by default the last count. A read-back must be sized before the count is known. */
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

  /** The buffer, and how many of its bytes to read back. */
  get part(): [GPUBuffer, number] {
    return [this.buffer, this.bytes(Math.min(this.capacity, 2 * this.expected + EXTRA_ENTRIES))];
  }

  /** The entries, given a read-back of `part`. If that was too short, it reads again. */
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
