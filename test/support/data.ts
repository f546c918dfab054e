import { createRandom } from '../../src/base/random.ts';

export { createRandom };

export function gaussian(random) {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

export function table(rows, columns, cell) {
  return Array.from({ length: rows }, (_, i) => Array.from({ length: columns }, (_, c) => cell(i, c)));
}

/** Numbers as points on a line. */
export const line = (...values) => values.map((value) => [value]);

export function uniform(rows, columns, seed = 1) {
  const random = createRandom(seed);
  return table(rows, columns, random);
}

/** Row i is a unit Gaussian around centre i mod `centers`. */
export function blobs(rows, columns, centers, spread = 10, seed = 1) {
  const random = createRandom(seed);
  const means = table(centers, columns, () => spread * gaussian(random));
  return table(rows, columns, (i, c) => means[i % centers][c] + gaussian(random));
}

export function integers(rows, columns, range, seed = 1) {
  const random = createRandom(seed);
  return table(rows, columns, () => Math.floor(range * random()));
}

export function mapCells(points, change) {
  return points.map((row, i) => row.map((value, c) => change(value, i, c)));
}

/** Inputs with no exact ties, most of them hard for float32. */
export const UNTIED = {
  'a line': uniform(150, 1),
  'blobs in the plane': blobs(300, 2, 5),
  'blobs in 4 dimensions': blobs(257, 4, 6, 4),
  'blobs in 13 dimensions': blobs(255, 13, 4, 3),
  'noise in 70 dimensions': uniform(130, 70),
  'a large offset': mapCells(blobs(200, 3, 4), (x) => x + 1.7e6),
  'a huge unit': mapCells(blobs(200, 2, 4), (x) => x * 1e20),
  'a tiny unit': mapCells(blobs(200, 9, 4), (x) => x * 1e-25),
  'one far outlier': [...blobs(200, 2, 3), [1e12, -1e12]],
  'groups too tight for float32': blobs(240, 2, 3, 1e8),
  'wide groups too tight for float32': blobs(240, 12, 3, 1e8),
};

/** Inputs full of equal distances and equal rows. */
export const TIED = {
  'a grid': table(289, 2, (i, c) => (c ? i % 17 : Math.floor(i / 17))),
  'small integers': integers(300, 3, 5),
  'binary rows': integers(256, 12, 2),
  'one-hot rows': table(90, 90, (i, c) => Number(i === c)),
  'equal rows': table(40, 2, () => 0.1),
};

export const FORM = [
  [2, 1, 0],
  [1, 2, 0.5],
  [0, 0.5, 30],
];

/** For each metric but the Euclidean, points to try it on. */
export const METRICS = [
  ['cosine', blobs(200, 6, 4, 3), 'cosine'],
  ['correlation', blobs(200, 20, 4, 2), 'correlation'],
  ['haversine', mapCells(uniform(200, 2), (x, _, c) => (c ? 360 : 180) * (x - 0.5)), 'haversine'],
  ['haversine within metres', mapCells(blobs(200, 2, 4), (x) => 50 + 1e-6 * x), 'haversine'],
  ['a quadratic form', blobs(200, 3, 4), { quadratic: FORM }],
];

/**
 * Inputs that reach no code in the kernels beyond what the others reach, so a method's test may leave them to the CPU.
 * The tests of `distances`, `spanningTree`, `predict`, `silhouette` and `forel` check each operation on all inputs.
 */
export const ROUTINE = [
  'a line',
  'blobs in 4 dimensions',
  'noise in 70 dimensions',
  'a large offset',
  'a huge unit',
  'a tiny unit',
  'groups too tight for float32',
  'a grid',
  'binary rows',
  'equal rows',
  'correlation',
  'haversine',
  'a quadratic form',
];

/** Name, points and metric of each input. */
export const UNTIED_CASES = [...Object.entries(UNTIED).map((entry) => [...entry, undefined]), ...METRICS];
export const TIED_CASES = Object.entries(TIED).map((entry) => [...entry, undefined]);
export const ALL_CASES = [...UNTIED_CASES, ...TIED_CASES];
