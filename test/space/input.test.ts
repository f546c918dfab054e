import { expect, test } from 'vitest';
import { createContext, distances, spanningTree, treeCut } from '../../src/index.ts';
import { expectRefused } from '../support/backends.ts';
import { line } from '../support/data.ts';

const pair = (a, b) => [a, b];

test.each([
  [[], /no rows/],
  [[[]], /no columns/],
  [pair([1, 2], [3, Number.NaN]), /row 1, column 1 is NaN/],
  [pair([Infinity, 2], [3, 4]), /row 0, column 0 is Infinity/],
  [pair([1, 2], [null, 4]), /row 1, column 0 is null/],
  [pair([1, '2'], [3, 4]), /row 0, column 1 is "2"/],
  [pair([1, 2], [3]), /row 1, column 1 is missing/],
  [pair([1, 2], null), /row 1 is null/],
  [[1, 2, 3], /row 0 is 1, not an array/],
  [{ data: new Float32Array([1, 2, 3, Number.NaN]), dimensions: 2 }, /row 1, column 1 is NaN/],
  [{ data: new Float32Array(5), dimensions: 2 }, /row 2, column 1 is missing/],
  [{ data: new Float32Array(4) }, /dimensions must be/],
  [undefined, /array of rows/],
])('bad points %#', (points, message) => expectRefused(spanningTree(points), message));

const square = pair([1, 2], [3, 4]);

test.each([
  [pair([1, 2], [0, 0]), 'cosine', /row 1 is a zero vector/],
  [pair([0.1, 0.1, 0.1], [1, 2, 3]), 'correlation', /row 0 is constant/],
  [pair([0, 0], [120, 0]), 'haversine', /row 1 has latitude 120/],
  [line(1, 2), 'haversine', /needs 2 columns/],
  [square, 'chebyshev', /not "chebyshev"/],
  [square, { quadratic: [[1]] }, /must be 2 x 2/],
  [square, { quadratic: pair([1, 2], [2, 1]) }, /positive definite/],
  [square, { quadratic: pair([1, 0.5], [0, 1]) }, /symmetric/],
])('bad metric %#', (points, metric, message) => expectRefused(distances(points, { metric }), message));

test.each([
  [{ k: 3 }, /k must be .* not 3/],
  [{ k: 0 }, /not 0/],
  [{ k: 2.5 }, /not 2.5/],
  [{}, /k is required/],
  [{ k: 2, minClustersize: 1 }, /no option "minClustersize"/],
  [{ k: 2, weights: [1, 1] }, /no option "weights"/],
  [{ k: 2, onProgress: 1 }, /onProgress must be a function/],
  [{ k: 2, context: Promise.resolve() }, /awaited result of createContext/],
])('bad options %#', (options, message) => expectRefused(treeCut(square, options), message));

test('bad input is refused before a backend is opened', async () => {
  const context = await createContext({ backend: 'cpu' });
  context.destroy();
  await expectRefused(treeCut(square, { k: 9, context }), /not 9/);
  await expectRefused(treeCut(square, { k: 2, context }), /destroyed/, 'unavailable');
});

test('a view with an offset is read from there, once, and left alone', async () => {
  const all = new Float64Array([99, 99, 0, 3, 7, 99]);
  const running = spanningTree({ data: all.subarray(2, 5), dimensions: 1 });
  all[2] = -50;
  expect([...(await running).lengths]).toEqual([3, 4]);
  expect([...all]).toEqual([99, 99, -50, 3, 7, 99]);
});
