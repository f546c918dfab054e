// Where there are no chords to filter by, every pair is measured in float64, one row against all others at a time.

import { openPlainTable, type PlainTable } from '../../backend/cpu/plain-table.ts';
import { identity } from '../../base/arrays.ts';
import type { Progress } from '../../base/progress.ts';
import { Shortlist } from '../../base/shortlist.ts';
import type { Lengths } from '../../space/condensed.ts';
import { PlainRows } from '../../space/plain-rows.ts';
import type { NeighborLists } from './neighbor-lists.ts';

export class Sweep {
  /** The row in each place, of which the first `size` are left. */
  readonly rows: Int32Array;
  size: number;
  private readonly source: Lengths;
  private readonly table?: PlainTable;
  private readonly lengths: Float64Array;

  private constructor(source: Lengths, table?: PlainTable) {
    this.rows = identity(source.size);
    this.size = source.size;
    this.source = source;
    this.table = table;
    this.lengths = new Float64Array(table ? 0 : source.size);
  }

  static async of(source: Lengths, progress: Progress): Promise<Sweep> {
    return new Sweep(
      source,
      source instanceof PlainRows ? await openPlainTable(source, progress) : undefined,
    );
  }

  /** A row's lengths, by place, until the next call. Only plain rows can be measured from other `queries`. */
  from(row: number, queries = this.source): Float64Array {
    const { table, lengths, rows, size, source } = this;
    if (table) return table.measure(queries as PlainRows, row, size);
    for (let place = 0; place < size; place++) lengths[place] = source.length(row, rows[place]);
    return lengths;
  }

  /** The last row takes this place. */
  remove(place: number): void {
    this.rows[place] = this.rows[--this.size];
    this.table?.put(place, this.rows[place]);
  }

  release(): void {
    this.table?.release();
  }
}

/** Visits each row, of `queries` if they are given, with its lengths to all rows of `source`. */
export async function sweepAll(
  source: Lengths,
  progress: Progress,
  visit: (row: number, lengths: Float64Array) => void,
  queries = source,
): Promise<void> {
  const sweep = await Sweep.of(source, progress);
  for (let row = 0; row < queries.size; row++) {
    visit(row, sweep.from(row, queries));
    if (progress.due) await progress.step(row / queries.size);
  }
  sweep.release();
}

/** The lowest of the `rows` with the least length, or -1 if there are none. */
export function nearestAmong(lengths: Float64Array, rows: Int32Array): number {
  let nearest = rows[0] ?? -1;
  for (let at = 1; at < rows.length; at++) if (lengths[rows[at]] < lengths[nearest]) nearest = rows[at];
  return nearest;
}

/** Visits each row with its `count` nearest other rows, or each of `queries` with its nearest rows. */
export function sweepNearest(
  source: Lengths,
  count: number,
  progress: Progress,
  visit: (row: number, nearest: Shortlist) => void,
  queries?: Lengths,
): Promise<void> {
  const list = new Shortlist(count);
  const shortlist = (row: number, lengths: Float64Array): void => {
    list.size = 0;
    for (let other = 0, worst = Infinity; other < lengths.length; other++) {
      if (lengths[other] >= worst || (!queries && other === row)) continue;
      list.offer(other, lengths[other]);
      worst = list.worst;
    }
    visit(row, list);
  };
  return sweepAll(source, progress, shortlist, queries);
}

export async function sweptLists(
  source: Lengths,
  count: number,
  progress: Progress,
  queries?: Lengths,
): Promise<NeighborLists> {
  const indices = new Int32Array((queries ?? source).size * count);
  const lengths = new Float64Array(indices.length);
  const write = (row: number, { ids, values }: Shortlist): void => {
    indices.set(ids.subarray(0, count), row * count);
    lengths.set(values.subarray(0, count), row * count);
  };
  await sweepNearest(source, count, progress, write, queries);
  return { indices, lengths };
}
