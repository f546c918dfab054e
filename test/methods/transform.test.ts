import { expect, test } from 'vitest';
import { nearestNeighbors, pca, transform, umap } from '../../src/index.ts';
import { expectClose, expectRefused, onBoth } from '../support/backends.ts';
import { createRandom, gaussian, table } from '../support/data.ts';

const GROUPS = 4;
const random = createRandom(1);
/** A row's group is its direction, and its length varies a hundredfold, so only an angle tells the groups apart. */
const rays = (size) =>
  Array.from({ length: size }, (_, row) => {
    const length = 10 ** (2 * random());
    return table(1, 12, (_, c) => length * ((c === row % GROUPS ? 8 : 0) + gaussian(random)))[0];
  });
const [points, newPoints] = [rays(200), rays(60)];
const map = await umap(points, { metric: 'cosine' });

test('new rows land among their own group, alike on both backends, and the map stays', async () => {
  const before = map.data.slice();
  const placed = await onBoth('transform', [map, newPoints, { points }]);
  const { indices } = await nearestNeighbors(placed, { to: map, count: 1 });
  expect(Array.from(indices, (row) => row % GROUPS)).toEqual(newPoints.map((_, row) => row % GROUPS));
  expect(new Set(placed.data).size).toBe(120);
  expect(map.data).toEqual(before);
});

test('the metric is the map’s own, unless one is given', async () => {
  const { data } = await transform(map, newPoints, { points });
  const bare = { data: map.data, dimensions: 2 };
  expect((await transform(bare, newPoints, { points, metric: 'cosine' })).data).toEqual(data);
  expect((await transform(map, newPoints, { points, metric: 'euclidean' })).data).not.toEqual(data);
});

test('a row’s place does not depend on the other new rows', async () => {
  const { data } = await transform(map, newPoints, { points });
  expect((await transform(map, [newPoints[7]], { points })).data).toEqual(data.slice(14, 16));
});

test('a row midway between two groups joins one of them', async () => {
  const [left, right] = [-1, 1].map((side) => table(10, 1, (i) => side * (1 + i / 100)));
  const places = [...table(10, 2, () => -9), ...table(10, 2, () => 9)];
  const { data } = await transform(places, [[0]], { points: [...left, ...right] });
  expectClose(data.map(Math.abs), [9, 9], 1e-3);
});

test.each(['euclidean', 'cosine', 'jaccard'])(
  'under %s, a map’s own rows get their own places',
  async (metric) => {
    const rows = table(40, 12, (_, c) => Number(c === 0 || random() < 0.4));
    rows.push(...rows.slice(0, 5));
    const own = await umap(rows, { metric, dimensions: 3 });
    expect(await transform(own, rows, { points: rows })).toMatchObject({ data: own.data, dimensions: 3 });
  },
);

test('a map of one row takes every new row', async () => {
  const own = await umap([[1, 2]]);
  expect([...(await transform(own, [[5, 5]], { points: [[1, 2]] })).data]).toEqual([0, 0]);
});

test('on principal components a row is projected', async () => {
  const axes = await pca(points);
  const along = (row, axis) =>
    row.reduce((sum, x, c) => sum + (x - axes.mean[c]) * axes.components[12 * axis + c], 0);
  const { data } = await transform(axes, newPoints, { points });
  expectClose(
    data,
    newPoints.flatMap((row) => [along(row, 0), along(row, 1)]),
    1e-9,
  );
  const angular = await pca(points, { metric: 'cosine' });
  expectClose((await transform(angular, points.slice(5), { points })).data, angular.data.slice(10), 1e-9);
});

test.each([
  [[map, newPoints], /needs \{ points \}/],
  [[map, newPoints, { points: newPoints }], /map has 200 rows, but points has 60/],
  [[map, [[1, 2]], { points }], /newPoints has 2 columns, where 12/],
  [[map, [Array(12).fill(Number.NaN)], { points }], /newPoints.*NaN/],
  [[{ labels: [0] }, newPoints, { points }], /map must be/],
  [[map, newPoints, { points: { condensed: [1], size: 2 } }], /condensed matrix/],
  [[map, newPoints, { points, k: 2 }], /no option "k"/],
])('%#: wrong input is refused by its cause', (args, message) => expectRefused(transform(...args), message));
