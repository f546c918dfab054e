import { expect } from 'vitest';
import { distances } from '../../src/reference/index.ts';
import { measureOf } from '../../src/reference/metrics.ts';
import { expectClose } from './backends.ts';
import { createRandom, line, mapCells } from './data.ts';

/** 0, 1, 10, 11 where float32 cannot hold them or their squares, and each one's unit. */
export const HARD_PAIRS = [
  ['shifted', 1, 1.7e9],
  ['huge', 1e20, 0],
  ['tiny', 1e-25, 0],
].map(([name, unit, shift]) => [name, mapCells(line(0, 1, 10, 11), (x) => x * unit + shift), unit]);

/** Whole weights from 0 to 3. */
export function someWeights(rows, seed = 1) {
  const random = createRandom(seed);
  return Array.from({ length: rows }, () => Math.floor(4 * random()));
}

/** Labels that deal the rows out to `k` clusters. */
export const inTurn = (points, k) => points.map((_, row) => row % k);

/** Each item as many times as its weight. */
export function copies(items, weights) {
  return Array.from(items).flatMap((item, i) => new Array(weights[i]).fill(item));
}

export function expectFields(actual, expected, fields) {
  for (const field of fields) expect(actual[field], field).toEqual(expected[field]);
}

/** The runs of an iterating method ended alike. */
export function expectSameRun(actual, expected) {
  expectFields(actual, expected, ['labels', 'sizes', 'iterations', 'converged', 'method', 'metric']);
}

/** Centres agree to 1e-9 of their cluster's spread, plus float64's last places. */
export function expectCenters(actual, expected, points, metric?) {
  const width = points[0].length;
  const onUnitSphere = metric === 'cosine' || metric === 'correlation';
  expect(actual.centers.length).toBe(expected.centers.length);
  for (let cluster = 0; cluster < expected.sizes.length; cluster++) {
    const [got, want] = [actual, expected].map(({ centers }) =>
      centers.slice(cluster * width, (cluster + 1) * width),
    );
    const spread = points
      .filter((_, row) => expected.labels[row] === cluster)
      .reduce((most, row) => Math.max(most, ...row.map((x, c) => Math.abs(x - want[c]))), 0);
    expectClose(got, want, 4 * Number.EPSILON, onUnitSphere ? 1e-12 : 1e-9 * spread);
  }
}

/** Each value is under the one before. */
export function expectFalling(values) {
  expect(values.findIndex((value, i) => i > 0 && !(value < values[i - 1]))).toBe(-1);
}

/** Calls a method with `onStep`, and gives the steps beside the result. It also runs as text, in the page. */
export async function withSteps(forel, backend, name, points, options) {
  const context = await forel.createContext({ backend, device: forel.device });
  const steps = [];
  const result = await forel[name](points, { ...options, context, onStep: (step) => steps.push(step) });
  context.destroy();
  return { result, steps, work: { ...context.work } };
}

/**
 * Runs as text, in the page, under default device limits: parts the first and last row from the zeros between them.
 * Gives the last label, the sizes, the last coordinate of the first centre, and any inertia.
 */
export async function clusterEnds(forel, name, rows, dimensions, options) {
  const context = await forel.createContext({ device: forel.device });
  const data = new Float32Array(rows * dimensions);
  [data[dimensions - 1], data[data.length - 1]] = [1000, 1002];
  const { labels, sizes, centers, inertia } = await forel[name](
    { data, dimensions },
    { ...options, context },
  );
  context.destroy();
  return { last: labels.at(-1), sizes: [...sizes], center: centers[dimensions - 1], inertia };
}

/** The lengths among points, in SciPy's order. */
export function condense(points, metric?) {
  const { prepare, length } = measureOf(metric);
  const rows = points.map(prepare);
  const condensed = new Float64Array((rows.length * (rows.length - 1)) / 2);
  for (let i = 0, at = 0; i < rows.length; i++)
    for (let j = i + 1; j < rows.length; j++) condensed[at++] = length(rows[i], rows[j]);
  return { condensed, size: rows.length };
}

/** A radius that gives several spheres: just over the length within which a tenth of the pairs lie. */
export function typicalLength(points, metric?) {
  const lengths = distances(points, { metric }).data.sort();
  return 1.001 * lengths[Math.floor(lengths.length / 10)];
}
