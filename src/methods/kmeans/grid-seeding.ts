// Greedy k-means++ for many restarts at once, on the backend. Rows are rounded to an integer grid, so every backend
// makes the same draws and the host has no close calls to settle.

import type { Call } from '../../backend/call.ts';
import { LANES, offsetOf, padded, type Seeding } from '../../backend/contract.ts';
import { seed } from '../../backend/operations.ts';
import type { Progress } from '../../base/progress.ts';
import type { NearestCenter } from '../../exact/settle/nearest-center.ts';
import { seedCenters, trialsFor } from '../../exact/settle/seeding.ts';
import { unitScale } from '../../space/euclidean.ts';
import type { Matrix } from '../../space/points.ts';

/** The farthest row's distance from the grid's middle, in grid steps. */
const GRID_RADIUS = 8000;
/** If the seeds leave a mean D² under this many squared steps per column, the grid is too coarse. */
const MIN_SQUARED_STEPS = 4;
/** Restarts seeded together. */
const BATCH_RESTARTS = 10;

/** Each row's offset from the middle of the bounding box, in grid steps. Values are halved first to avoid overflow. */
async function gridOf(
  { size, width, values }: Matrix,
  progress: Progress,
): Promise<Pick<Seeding, 'size' | 'words' | 'points'>> {
  const low = new Float64Array(width).fill(Infinity);
  const high = new Float64Array(width).fill(-Infinity);
  await progress.each(size, width, (first, end) => {
    for (let at = first * width; at < end * width; at += width) {
      for (let c = 0; c < width; c++) {
        const x = values[at + c];
        if (x < low[c]) low[c] = x;
        if (x > high[c]) high[c] = x;
      }
    }
  });
  const middle = low.map((x, c) => x / 4 + high[c] / 4);
  const unit = unitScale(middle.reduce((most, x, c) => Math.max(most, high[c] / 2 - x), 0));
  let farthest = 1;
  await progress.each(size, width, (first, end) => {
    for (let at = first * width; at < end * width; at += width) {
      let squares = 0;
      for (let c = 0; c < width; c++) {
        const x = (values[at + c] * 0.5 - middle[c]) * unit;
        squares += x * x;
      }
      farthest = Math.max(farthest, squares);
    }
  });
  const steps = GRID_RADIUS / Math.sqrt(farthest);
  const words = 1 + Math.ceil(width / 2);
  const points = new Int32Array(padded(size) * words);
  const halves = new Int16Array(points.buffer);
  await progress.each(size, width, (first, end) => {
    for (let row = first; row < end; row++) {
      const start = offsetOf(row, words);
      let squares = 0;
      for (let c = 0, from = row * width, to = 2 * (start + LANES); c < width; c++) {
        const x = Math.floor((values[from + c] * 0.5 - middle[c]) * unit * steps + 0.5) | 0;
        squares += x * x;
        halves[to + (c & ~1) * LANES + (c & 1)] = x;
      }
      points[start] = squares;
    }
  });
  return { size, words, points };
}

/**
 * The rows that seed each restart; `masses` must be integers. Falls back to float64 seeding if outliers make the grid
 * too coarse, or if the metric has a transform.
 */
export async function seedOnGrid(
  nearest: NearestCenter,
  masses: Float64Array,
  k: number,
  restarts: number,
  random: () => number,
  call: Call,
): Promise<Int32Array[]> {
  const { vectors, geometry } = nearest.space;
  const seeds: Int32Array[] = [];
  const trials = trialsFor(k);
  const least = MIN_SQUARED_STEPS * vectors.width * masses.reduce((sum, mass) => sum + mass);
  const weights = new Int32Array(padded(masses.length));
  weights.set(masses);
  let grid = geometry.transform ? undefined : await gridOf(vectors, call);
  while (seeds.length < restarts) {
    const count = grid ? Math.min(BATCH_RESTARTS, restarts - seeds.length) : 1;
    const progress = call.items(seeds.length, restarts, count);
    if (!grid) {
      seeds.push(await seedCenters(nearest, k, masses, random, progress));
      continue;
    }
    const draws = new Int32Array(count * k * trials).map(() => random() * 2 ** 16);
    // The first centre is a single draw, so all its trials get the same random number.
    for (let at = 0; at < draws.length; at += k * trials) draws.fill(draws[at], at, at + trials);
    const { rows, totals } = await seed(progress.backend, { ...grid, weights, k, trials, draws }, progress);
    if (totals.some((total) => total < least)) grid = undefined;
    else for (let at = 0; at < rows.length; at += k) seeds.push(rows.subarray(at, at + k));
  }
  return seeds;
}
