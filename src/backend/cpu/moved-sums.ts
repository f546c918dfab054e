import type { Summands } from '../../base/exact-sums.ts';
import type { Machine } from './machine.ts';

/** Exact sums by centre, kept up to date from a log of moves. */
export class MovedSums {
  private readonly machine: Machine;
  private readonly summands: Summands;
  /** Digits in all the sums. */
  private readonly count: number;
  private readonly sums: number;
  private readonly floats: number;
  /** The summands, if the machine has them already, or room for one row: a copy of all would double a call's memory. */
  private readonly held?: number;
  private readonly row: number;

  constructor(machine: Machine, summands: Summands, centers: number, held?: number) {
    this.machine = machine;
    this.summands = summands;
    this.held = held;
    this.count = centers * summands.width * summands.places;
    this.sums = machine.allocate(8 * this.count);
    this.floats = machine.allocate(8 * this.count);
    this.row = machine.allocate(8 * summands.width);
  }

  /** Makes `count` moves, as assembly/labels.ts logs them. */
  follow(entries: number, count: number): void {
    const { code } = this.machine;
    const { width, values } = this.summands;
    const narrow = this.select();
    if (this.held) {
      code.moveAll(entries, count, this.held);
      return;
    }
    const log = new Int32Array(code.memory.buffer, entries, 3 * count);
    const room = new (narrow ? Float32Array : Float64Array)(code.memory.buffer, this.row, width);
    for (let at = 0; at < log.length; at += 3) {
      room.set(values.subarray(log[at] * width, (log[at] + 1) * width));
      code.moveSummands(entries + 4 * at, this.row);
    }
  }

  read(): Float64Array {
    this.select();
    this.machine.code.sumsToFloats(this.count, this.floats);
    return new Float64Array(this.machine.read(this.floats, 8 * this.count));
  }

  release(): void {
    this.machine.free(this.sums, this.floats, this.row);
  }

  /** Makes these the sums in hand, and tells whether their summands are float32. */
  private select(): boolean {
    const { width, values, lowest, places } = this.summands;
    const narrow = values instanceof Float32Array;
    this.machine.code.setSums(width, Number(narrow), lowest, places, this.sums);
    return narrow;
  }
}
