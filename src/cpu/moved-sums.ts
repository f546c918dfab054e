import { UNCLEAR } from '../backend.ts';
import type { Terms } from '../structures/exact-sums.ts';
import type { Machine } from './machine.ts';

/** Exact sums by centre, kept up to date from the points whose verdict changed. */
export class MovedSums {
  private readonly machine: Machine;
  private readonly terms: Terms;
  /** Digits in one centre's sums, and in all. */
  private readonly each: number;
  private readonly count: number;
  private readonly sums: number;
  private readonly floats: number;
  /** Room for one row. A copy of all the terms would double the memory of a call. */
  private readonly row: number;
  private readonly summed: Int32Array;

  constructor(machine: Machine, terms: Terms, size: number, centers: number) {
    this.machine = machine;
    this.terms = terms;
    this.each = terms.width * terms.places;
    this.count = centers * this.each;
    this.sums = machine.allocate(8 * this.count);
    this.floats = machine.allocate(8 * this.count);
    this.row = machine.allocate(8 * terms.width);
    this.summed = new Int32Array(size).fill(UNCLEAR);
  }

  /** The sums of the points that these verdicts give a centre. */
  follow(verdicts: Int32Array): Float64Array {
    const { machine, summed, row, sums, each } = this;
    const { width, words, lowest, places } = this.terms;
    const { moveTerms, sumsToFloats, memory } = machine.code;
    const room = new Int32Array(memory.buffer, row, 2 * width);
    for (let p = 0; p < verdicts.length; p++) {
      const [from, to] = [summed[p], verdicts[p]];
      if (from === to) continue;
      room.set(words.subarray(2 * p * width, 2 * (p + 1) * width));
      moveTerms(
        row,
        width,
        lowest,
        places,
        from < 0 ? 0 : sums + 8 * from * each,
        to < 0 ? 0 : sums + 8 * to * each,
      );
      summed[p] = to;
    }
    sumsToFloats(sums, this.count, this.floats);
    return new Float64Array(machine.read(this.floats, 8 * this.count));
  }

  release(): void {
    this.machine.free(this.sums, this.floats, this.row);
  }
}
