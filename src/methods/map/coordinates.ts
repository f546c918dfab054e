// Plain Euclidean coordinates for rows under any metric.

import type { Call } from '../../backend/call.ts';
import { dot, identity } from '../../base/arrays.ts';
import { eigenOf } from '../../base/eigen.ts';
import type { Progress } from '../../base/progress.ts';
import { createRandom, shuffle } from '../../base/random.ts';
import { hasMeans } from '../../space/any-space.ts';
import { euclidean, unitScale } from '../../space/euclidean.ts';
import { Space } from '../../space/space.ts';
import { CenteredRows } from './centered.ts';
import { alongAxes, hold, leadingAxes, type Rows } from './components.ts';

const LANDMARKS = 48;
/** Rows sampled for the principal components, which need only be rough. */
const SAMPLE = 1500;
/** Lanczos passes over the rows. */
const PASSES = 3;

export function flatSpace(width: number, values: Float64Array): Space {
  return new Space(euclidean(width), { size: values.length / width, width, values });
}

/**
 * Landmark multidimensional scaling (de Silva and Tenenbaum): projects each row's squared lengths to a few landmark
 * rows onto the eigenvectors of the landmarks' doubly centred squared lengths. Euclidean lengths give the points
 * back.
 */
export async function byLandmarks(space: Space, progress: Progress): Promise<Space> {
  const landmarks = Array.from(shuffle(identity(space.size), createRandom(0)).subarray(0, LANDMARKS));
  const scale = unitScale(Math.max(1e-300, ...landmarks.map((row) => space.length(landmarks[0], row))));
  const squaresOf = (row: number): Float64Array =>
    Float64Array.from(landmarks, (other) => Math.min(1e100, space.length(row, other) * scale) ** 2);
  const meanOf = (values: Float64Array): number => values.reduce((sum, value) => sum + value) / values.length;
  const squares = landmarks.map(squaresOf);
  const means = Float64Array.from(squares, meanOf);
  const overall = meanOf(means);
  const { values, vectors } = await progress.through(
    eigenOf(squares.map((row, i) => row.map((square, j) => (means[i] + means[j] - overall - square) / 2))),
  );
  // Lengths that are not Euclidean give negative eigenvalues too. Positive ones no greater than those are noise.
  const least = Math.max(1e-9 * values[0], -values[values.length - 1]);
  const width = Math.max(1, values.filter((value) => value > least).length);
  const data = new Float64Array(space.size * width);
  await progress.each(space.size, LANDMARKS * (space.rows.width + width), (first, end) => {
    for (let row = first; row < end; row++) {
      const own = squaresOf(row);
      for (let c = 0; c < width; c++)
        data[row * width + c] = dot(own, vectors[c]) / (Math.sqrt(Math.abs(values[c])) || 1);
    }
  });
  return flatSpace(width, data);
}

/**
 * At most `most` Euclidean coordinates per row: the rows themselves if they qualify, or else their principal
 * components.
 */
export async function coordinatesOf(given: Space, most: number, call: Call): Promise<Space> {
  const space = hasMeans(given) ? given : await byLandmarks(given, call);
  const { size, width } = space.vectors;
  if (width <= most && !space.geometry.spherical && !space.geometry.transform) return space;
  const rows = await CenteredRows.of(space, call);
  const sampled = shuffle(identity(size), createRandom(0)).subarray(0, SAMPLE);
  const sample: Rows = { size: sampled.length, width, at: (index: number) => rows.at(sampled[index]) };
  const count = Math.min(most, width);
  sample.held = await hold(sample, count, call);
  const { vectors } = await leadingAxes(sample, count, call, PASSES);
  sample.held?.release();
  return flatSpace(vectors.length, await alongAxes(rows, vectors, call));
}

/**
 * One single-column space for each of the first `most` principal axes, scaled to variance 1. Skips axes with no
 * variance.
 */
export async function standardAxes(space: Space, most: number, progress: Progress): Promise<Space[]> {
  const rows = await CenteredRows.of(space, progress);
  const { values, vectors } = await leadingAxes(rows, Math.min(most, rows.width), progress, PASSES);
  const axes: Space[] = [];
  for (const [i, axis] of vectors.entries())
    if (values[i] > 1e-9 * values[0])
      axes.push(flatSpace(1, await alongAxes(rows, [axis.map((x) => x / Math.sqrt(values[i]))], progress)));
  return axes;
}
