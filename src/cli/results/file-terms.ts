/** Converts a result from the library's point indices and scaled coordinates to the file's rows and units. */

import { pick } from '../../base/arrays.ts';
import type { Centered, Edges } from '../../base/types.ts';
import { namePlace } from '../../table/messages.ts';
import { inFileUnits } from '../../table/prepare/coordinates.ts';
import { placeOf } from '../../table/table.ts';
import { byRow } from '../../table/write.ts';
import type { Input } from '../input/load.ts';

/** The fields of any result that depend on rows or units. */
interface Placed extends Partial<Centered & Edges> {
  labels?: Int32Array;
  probabilities?: Float64Array;
  outlierScores?: Float64Array;
  memberships?: Float64Array;
  core?: Int32Array;
  indices?: Int32Array;
  data?: Float64Array;
  dimensions?: number;
  merges?: Float64Array;
  order?: Int32Array;
  levels?: ArrayLike<number>[][];
  sets?: ArrayLike<number>[];
  spheres?: Placed;
  alternatives?: Placed[];
}

/** Renumbers a dendrogram: leaves become rows of the file, and merge `m` becomes node `rowCount + m`. */
function renumberMerges(merges: Float64Array, { table, rows }: Input): Float64Array {
  return merges.map((value, at) => {
    if (at % 4 >= 2) return value;
    return value < rows.length ? rows[value] : value - rows.length + table.rowCount;
  });
}

/** The result in the file's rows and units. `among` is the input that neighbour `indices` refer to. */
export function inFileTerms(result: object, input: Input, among = input): Record<string, unknown> {
  const { table, rows } = input;
  const { labels, probabilities, centers, from, to, lengths, merges, order, levels, sets, spheres }: Placed =
    result;
  const { core, indices, data, dimensions, outlierScores, memberships, alternatives }: Placed = result;
  return {
    ...result,
    labels: labels && byRow(table, rows, labels),
    centers: centers && inFileUnits(input, centers),
    from: from && pick(rows, from),
    to: to && pick(rows, to),
    // With labels or neighbours, `lengths` are per row. Otherwise they are per edge.
    lengths: (labels ?? indices) && lengths ? byRow(table, rows, lengths) : lengths,
    probabilities: probabilities && byRow(table, rows, probabilities),
    outlierScores: outlierScores && byRow(table, rows, outlierScores),
    memberships: memberships && byRow(table, rows, memberships),
    core: core && pick(rows, core),
    indices: indices && byRow(table, rows, pick(among.rows, indices)),
    data: data && dimensions ? byRow(table, rows, data) : data,
    merges: merges && renumberMerges(merges, input),
    // Without merges it is FOREL's order, which lists clusters.
    order: merges && order ? pick(rows, order) : order,
    levels: levels?.map((classes) => classes.map((members) => pick(rows, members))),
    sets: sets?.map((members) => pick(rows, members)),
    spheres: spheres && inFileTerms(spheres, input),
    alternatives: alternatives?.map((each) => inFileTerms(each, input)),
  };
}

export function placeOfPoint({ file, table, rows }: Input, point: number): string {
  return `${file}: ${placeOf(table, rows[point])}`;
}

/** Puts the file's line in place of a point's number in one of the library's messages. */
export function nameLines(message: string, main: Input, others: Map<string, Input>): string {
  return namePlace(message, (argument, point) => {
    const input = argument === 'points' ? main : others.get(argument);
    return input && placeOfPoint(input, point);
  });
}

export function skippedRows({ table, rows }: Input): number[] {
  const kept = new Set(rows);
  return table.lines.map((_, row) => row).filter((row) => !kept.has(row));
}
