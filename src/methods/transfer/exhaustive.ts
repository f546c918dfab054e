// The best partition of a few rows, by scoring every one.

import { dot, pick, where } from '../../base/arrays.ts';
import { atOnce, type Progress } from '../../base/progress.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import { exp } from '../../space/logarithms.ts';
import type { Balance } from './balance.ts';
import { clearlyUnder, type Problem } from './criterion.ts';
import { Factor } from './factor.ts';
import { Groups } from './groups.ts';

/** The most rows for an exhaustive search. 12 rows have 4,213,597 partitions. */
export const MOST_ROWS = 12;
/** The search is split by the labels of this many first rows, and may yield to the event loop between the parts. */
const PREFIX_ROWS = 8;

/** Scores partitions as they are built up row by row. A set of rows is a bit mask. */
export interface Scorer {
  /** `row` has joined a cluster, which is now `set`. Earlier rows stay as they were last placed. */
  place?(row: number, set: number): void;
  score(sets: Int32Array, count: number): number;
}

const lastRow = (set: number): number => 31 - Math.clz32(set);
const withoutLast = (set: number): number => set ^ (1 << lastRow(set));

/** A table by bit mask: the sum over each set's rows of `adds(row, the set's earlier rows)`. */
function tabulate(size: number, adds: (row: number, before: number) => number): Float64Array {
  const sums = new Float64Array(2 ** size);
  for (let set = 1; set < sums.length; set++)
    sums[set] = sums[withoutLast(set)] + adds(lastRow(set), withoutLast(set));
  return sums;
}

function massesOfSets({ space, masses }: Problem): Float64Array {
  return tabulate(space.size, (row) => masses?.[row] ?? 1);
}

/** Each set's Σ w·w'·power(d²) over its pairs, divided by its mass. */
function costsOfSets(problem: Problem, power: (square: number) => number): Float64Array {
  const { space, quantizer, masses } = problem;
  const terms = Array.from({ length: space.size }, (_, row) =>
    tabulate(
      row,
      (other) =>
        (masses ? masses[row] * masses[other] : 1) * power(quantizer.square(space, row, space, other)),
    ),
  );
  const mass = massesOfSets(problem);
  return tabulate(space.size, (row, before) => terms[row][before]).map(
    (pairs, set) => set && pairs / mass[set],
  );
}

function sumOver(values: Float64Array, sets: Int32Array, count: number): number {
  let sum = 0;
  for (let group = 0; group < count; group++) sum += values[sets[group]];
  return sum;
}

export function scatterScorer(problem: Problem): Scorer {
  const costs = costsOfSets(problem, (square) => square);
  return { score: (sets, count) => sumOver(costs, sets, count) };
}

export function concentrationScorer(problem: Problem, balance: Balance): Scorer {
  const costs = costsOfSets(problem, balance.powerOf(problem));
  const terms = massesOfSets(problem).map((mass, _, all) => balance.term(mass / all[all.length - 1]));
  return {
    score: (sets, count) =>
      balance.value(sumOver(costs, sets, count), costs[costs.length - 1], sumOver(terms, sets, count)),
  };
}

/**
 * Scores by det W or tr(W⁻¹B). A row that joins a cluster adds β·vv' to W, so each row's Cholesky factor is an update
 * of the previous row's.
 */
export function matrixScorer(problem: Problem, byTrace: boolean): Scorer {
  const { space, quantizer, masses } = problem;
  const { size, width } = space.vectors;
  const mass = massesOfSets(problem);
  const gaps = Array.from(mass, (_, set) => {
    const gap = new Float64Array(width);
    const before = set && withoutLast(set);
    const labels = Int32Array.from({ length: size }, (_, row) => ((before >> row) & 1) - 1);
    if (before) atOnce(Groups.of(space, quantizer, labels, 1, masses)).gap(lastRow(set), 0, gap);
    return gap;
  });
  const factors = Array.from({ length: size + 1 }, () => new Factor(width));
  const x = new Float64Array(width);
  const place = (row: number, set: number): void => {
    factors[row + 1].values.set(factors[row].values);
    x.set(gaps[set]);
    factors[row + 1].add(x, mass[1 << row] * (mass[withoutLast(set)] / mass[set]));
  };
  for (let row = 0; row < size; row++) place(row, 2 ** (row + 1) - 1);
  const within = factors[size];
  const total = Array.from({ length: width }, (_, c) => within.values.slice(c * width, (c + 1) * width));
  const score = (): number => {
    within.checkRegular();
    if (!byTrace) return exp(within.logDeterminant(1) / width);
    // tr(W⁻¹T), which is tr(W⁻¹B) + d.
    let trace = 0;
    for (const column of total) {
      x.set(column);
      within.whiten(x);
      trace += dot(x, x);
    }
    return -trace;
  };
  return { place, score };
}

/** The labels of least score, the first in dictionary order on a tie, with `least` to `most` clusters. */
async function search(
  size: number,
  least: number,
  most: number,
  scorer: Scorer,
  progress: Progress,
): Promise<Int32Array> {
  const labels = new Int32Array(size);
  const sets = new Int32Array(size);
  let best = { labels: labels.slice(), score: Infinity };
  const extend = (row: number, count: number, end: number, visit: (count: number) => void): void => {
    if (count + size - row < least) return;
    if (row === end) {
      visit(count);
      return;
    }
    for (let group = 0; group <= count && group < most; group++) {
      labels[row] = group;
      sets[group] ^= 1 << row;
      scorer.place?.(row, sets[group]);
      extend(row + 1, Math.max(count, group + 1), end, visit);
      sets[group] ^= 1 << row;
    }
  };
  const judge = (count: number): void => {
    const score = scorer.score(sets, count);
    if (clearlyUnder(score, best.score)) best = { labels: labels.slice(), score };
  };

  const depth = Math.min(size, PREFIX_ROWS);
  const heads: [Int32Array, number][] = [];
  extend(0, 0, depth, (count) => heads.push([labels.slice(0, depth), count]));
  for (const [i, [head, count]] of heads.entries()) {
    labels.set(head);
    sets.fill(0);
    for (const [row, group] of head.entries()) {
      sets[group] |= 1 << row;
      scorer.place?.(row, sets[group]);
    }
    extend(depth, count, size, judge);
    if (progress.due) await progress.step(i / heads.length);
  }
  return best.labels;
}

/** The best of all partitions of the rows with mass: into `k` clusters, or without it into any number. */
export async function bestPartition(
  problem: Problem,
  k: number | undefined,
  scorerOf: (problem: Problem) => Scorer,
  progress: Progress,
): Promise<Int32Array> {
  const { masses } = problem;
  const rows = where(problem.space.size, (row) => masses?.[row] !== 0);
  const space = problem.space.pick(rows);
  const most = Math.min(k ?? Infinity, (await findDuplicates(space.rows, progress)).distinct.length);
  const scorer = scorerOf({ ...problem, space, masses: masses && pick(masses, rows) });
  const found = await search(rows.length, k === undefined ? 1 : most, most, scorer, progress);
  const labels = new Int32Array(problem.space.size);
  for (const [i, row] of rows.entries()) labels[row] = found[i];
  return labels;
}
