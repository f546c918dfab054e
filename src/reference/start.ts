import { invalid, show } from '../base/errors.ts';
import { indexOfLeast } from './labels.ts';
import type { Sample } from './sample.ts';

export function checkK(k: number | undefined, rows: number): number {
  if (k !== undefined && Number.isInteger(k) && k >= 1 && k <= rows) return k;
  throw invalid(`k must be from 1 to ${rows}, not ${show(k)}`);
}

/** The number of groups that starting labels imply. */
export function countGroups(labels: ArrayLike<number>): number {
  return Array.from(labels).reduce((most, label) => Math.max(most, label)) + 1;
}

/** An index, drawn in proportion to `chances`. */
function draw(chances: number[], random: () => number): number {
  const goal = random() * chances.reduce((sum, chance) => sum + chance, 0);
  let running = 0;
  return chances.findIndex((chance) => {
    running += chance;
    return running > goal;
  });
}

/**
 * Greedy k-means++. The first centre is a row drawn by weight. For each next one, 2 + ⌊ln k⌋ rows are drawn by
 * w·D², where D is the distance to the nearest centre so far, and the one that lowers Σ w·D² most is kept.
 */
export function seedCenters({ rows, weights, measure }: Sample, k: number, random: () => number): number[][] {
  const centers = [rows[draw(weights, random)]];
  let squares = rows.map((row) => measure.square(row, centers[0]));
  while (centers.length < k) {
    const chances = squares.map((square, i) => weights[i] * square);
    if (chances.every((chance) => chance === 0)) break;
    const trials = Array.from({ length: 2 + Math.floor(Math.log(k)) }, () => rows[draw(chances, random)]);
    const after = trials.map((trial) =>
      rows.map((row, i) => Math.min(squares[i], measure.square(row, trial))),
    );
    const changes = after.map((next) => next.reduce((sum, x, i) => sum + weights[i] * (x - squares[i]), 0));
    const best = indexOfLeast(changes);
    centers.push(trials[best]);
    squares = after[best];
  }
  return centers;
}
