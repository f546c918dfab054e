// A weighted sample that stands for all rows in k-means. Rows are drawn by their sensitivity: their share of the
// mass, and of the inertia about rough centres, as in Bachem, Lucic and Krause's coresets.

import { pick, where } from '../../base/arrays.ts';
import type { Progress } from '../../base/progress.ts';
import type { NearestCenter } from '../../exact/settle/nearest-center.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import type { Space } from '../../space/space.ts';

/** The total to which masses are scaled before they are rounded to integers. */
const TOTAL_MASS = 2 ** 23;
/** The least expected number of rows drawn from each rough cluster. */
const MIN_ROWS_PER_CLUSTER = 10;

export interface Weighted {
  space: Space;
  masses: Float64Array;
}

/** The coreset's size. In many dimensions the mean of a few rows is noisy, so each cluster needs more rows. */
export function sampleSize(k: number, dimensions: number): number {
  return Math.min(2 ** 21, Math.max(2048, k * Math.max(32, Math.min(128, Math.floor(dimensions / 4)))));
}

/** Scales and rounds masses to integers, which backends sum fastest. No positive mass becomes 0. */
export function wholeMasses(masses: Float64Array): Float64Array {
  const total = masses.reduce((sum, mass) => sum + mass);
  return masses.map((mass) => mass && Math.max(1, Math.round((mass / total) * TOTAL_MASS)));
}

/** Merges duplicate rows and sums their masses. If there were any, `positions` maps each row to its distinct row. */
export async function collapse(
  space: Space,
  given: Float64Array | undefined,
  progress: Progress,
): Promise<{ space: Space; masses?: Float64Array; positions?: Int32Array }> {
  const { distinct, first } = await findDuplicates(space.rows, progress);
  if (distinct.length === space.size) return { space, masses: given };
  const positions = new Int32Array(space.size);
  const masses = new Float64Array(distinct.length);
  for (let row = 0, next = 0; row < space.size; row++) {
    positions[row] = first[row] === row ? next++ : positions[first[row]];
    masses[positions[row]] += given ? given[row] : 1;
  }
  return { space: await space.gather(distinct, progress), masses, positions };
}

/**
 * Probabilities in proportion to `scores`, capped at 1, that sum to `count`. What the cap removes from a huge score
 * is shared among the others.
 */
export function chancesOf(scores: Float64Array, count: number): Float64Array {
  let limit = Infinity;
  for (let before = -1; ; ) {
    let sure = 0;
    let rest = 0;
    for (let row = 0; row < scores.length; row++) {
      if (scores[row] >= limit) sure++;
      else rest += scores[row];
    }
    if (sure === before || rest === 0 || sure >= count) break;
    before = sure;
    limit = rest / (count - sure);
  }
  const chances = new Float64Array(scores.length);
  for (let row = 0; row < scores.length; row++)
    if (scores[row] > 0) chances[row] = Math.min(1, scores[row] / limit);
  return chances;
}

/** Draws each row with its probability, and divides its mass by that probability, so that the sample is unbiased. */
export async function drawSample(
  { space, masses }: Weighted,
  chances: Float64Array,
  random: () => number,
  progress: Progress,
): Promise<Weighted> {
  const rows = where(space.size, (row) => random() < chances[row]);
  const raised = pick(masses, rows).map((mass, i) => mass / chances[rows[i]]);
  return { space: await space.gather(rows, progress), masses: wholeMasses(raised) };
}

/**
 * Each row's probability of being drawn, summing to about `size`: half by mass, half by mass·D² to the `rough`
 * centres.
 */
export async function sensitivities(
  nearest: NearestCenter,
  masses: Float64Array,
  rough: Space,
  size: number,
  progress: Progress,
): Promise<Float64Array> {
  const { quantizer, space } = nearest;
  const { labels } = await nearest.assign(rough, progress);
  const costs = new Float64Array(space.size);
  const clusterMasses = new Float64Array(rough.size);
  for (let row = 0; row < space.size; row++) {
    costs[row] = masses[row] * quantizer.square(space, row, rough, labels[row]);
    clusterMasses[labels[row]] += masses[row];
    if (row % 1024 === 1023 && progress.due) await progress.step();
  }
  const [chances, byCost] = [chancesOf(masses, size / 2), chancesOf(costs, size / 2)];
  for (let row = 0; row < space.size; row++) {
    // A small far group with its own rough centre has little mass and little cost, so it needs a minimum.
    const least = masses[row] && (MIN_ROWS_PER_CLUSTER * masses[row]) / clusterMasses[labels[row]];
    chances[row] = Math.min(1, Math.max(least, chances[row] + byCost[row]));
  }
  return chances;
}
