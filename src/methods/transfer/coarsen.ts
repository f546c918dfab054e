// Chooses the number of clusters in a start for the concentration criterion, by merging many small clusters, or
// *cells*.
import { identity, pick, where } from '../../base/arrays.ts';
import type { Progress, Slices } from '../../base/progress.ts';
import { Means } from '../kmeans/means.ts';
import type { Balance } from './balance.ts';
import { clearlyUnder, type Problem } from './criterion.ts';

/** The cells that have mass, their masses, and Σ w·w'·d^r over ordered pairs from each to each. */
interface Cells {
  live: number[];
  mass: Float64Array;
  across: Float64Array[];
}

/**
 * Measures the cells. Every d² between two cells is approximated by the mean d² between them, which is exact at r =
 * 2.
 */
function* measureCells(
  problem: Problem,
  balance: Balance,
  means: Means,
  labels: Int32Array,
  count: number,
): Slices<Cells> {
  const { space, quantizer, masses } = problem;
  const totals = yield* means.totalsOf(labels, count);
  const mass = Float64Array.from({ length: count }, (_, cell) => means.mass(totals, cell));
  const live = Array.from(where(count, (cell) => mass[cell] > 0));
  const centers = means.centers(totals, live);
  const index = new Int32Array(count);
  for (const [i, cell] of live.entries()) index[cell] = i;
  const variance = new Float64Array(count);
  for (const [row, cell] of labels.entries()) {
    const weight = masses ? masses[row] : 1;
    if (weight > 0)
      variance[cell] += (weight / mass[cell]) * quantizer.square(space, row, centers, index[cell]);
    if (row % 64 === 63) yield;
  }
  const power = balance.powerOf(problem);
  const across = Array.from(mass, () => new Float64Array(count));
  for (const a of live) {
    for (const b of live) {
      const square = variance[a] + variance[b] + quantizer.square(centers, index[a], centers, index[b]);
      across[a][b] = mass[a] * mass[b] * power(square);
    }
  }
  return { live, mass, across };
}

/** The two cells whose union raises the cost least. */
function cheapestPair({ live, mass, across }: Cells): [number, number] {
  let best: [number, number] = [live[0], live[1]];
  let least = Infinity;
  for (const [i, a] of live.entries()) {
    for (const b of live.slice(i + 1)) {
      const union = (across[a][a] + across[b][b] + 2 * across[a][b]) / (mass[a] + mass[b]);
      const rise = union - across[a][a] / mass[a] - across[b][b] / mass[b];
      if (clearlyUnder(rise, least)) [best, least] = [[a, b], rise];
    }
  }
  return best;
}

/**
 * Returns a function that merges cells in pairs down to one, and gives the labels of the level with the best
 * `balance` value. Moving one row hardly ever pays for a new cluster, so the start has to find their number.
 */
export function coarsener(
  problem: Problem,
  balance: Balance,
): (labels: Int32Array, count: number, progress: Progress) => Promise<Int32Array> {
  const means = new Means(problem.space, problem.masses);
  return async (labels, count, progress) => {
    const cells = await progress.through(measureCells(problem, balance, means, labels, count));
    const { live, mass, across } = cells;
    const sum = (of: (cell: number) => number): number => live.reduce((total, cell) => total + of(cell), 0);
    const total = sum((cell) => mass[cell]);
    const wholeCost = sum((a) => sum((b) => across[a][b])) / total;
    let owners = identity(count);
    let best = { owners, value: Infinity };
    for (;;) {
      const costs = sum((cell) => across[cell][cell] / mass[cell]);
      const value = balance.value(
        costs,
        wholeCost,
        sum((cell) => balance.term(mass[cell] / total)),
      );
      if (clearlyUnder(value, best.value)) best = { owners, value };
      if (live.length === 1) return pick(best.owners, labels);
      const [a, b] = cheapestPair(cells);
      for (const cell of live) across[a][cell] += across[b][cell];
      for (const cell of live) across[cell][a] += across[cell][b];
      mass[a] += mass[b];
      live.splice(live.indexOf(b), 1);
      owners = owners.map((owner) => (owner === b ? a : owner));
      await progress.step();
    }
  };
}
