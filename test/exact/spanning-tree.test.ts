import { describe, expect, test } from 'vitest';
import * as reference from '../../src/reference/index.ts';
import { BACKENDS, expectClose, expectRefused, onBoth, onBothUnlessRoutine } from '../support/backends.ts';
import { ALL_CASES, blobs, FORM, integers, line, mapCells, table, uniform } from '../support/data.ts';

async function expectKruskal(points, metric?) {
  const tree = await onBoth('spanningTree', [points, { metric }]);
  const expected = reference.spanningTree(points, { metric });
  expect([tree.from, tree.to]).toEqual([expected.from, expected.to]);
  expectClose(tree.lengths, expected.lengths);
}

describe('both backends give Kruskal’s tree', () => {
  test.each(ALL_CASES)('on %s', (_, points, metric) => expectKruskal(points, metric));
  test.each([1, 2, 3, 9, 16, 17, 33, 255, 256, 257])('on %i points', async (n) => {
    await expectKruskal(uniform(n, 2, n));
    await expectKruskal(uniform(n, 7, n));
  });
  test.each([2, 5, 24])('on many blobs in %i dimensions', (d) => expectKruskal(blobs(1200, d, 40, 12, d)));
  test('on ties under a quadratic form', () => expectKruskal(integers(150, 3, 6), { quadratic: FORM }));
  test('on lengths from 1e-200 to 1e200', () => expectKruskal(table(81, 1, (i) => 10 ** (5 * (i - 40)))));
  test('on a grid too fine for float32', () =>
    expectKruskal(mapCells(integers(400, 2, 12), (x, i) => x + (i % 2) * 2 ** 40)));
  test('on poles and the date line', () =>
    expectKruskal(
      [90, -90, 0].flatMap((latitude) => [180, -180, 170, 0].map((longitude) => [latitude, longitude])),
      'haversine',
    ));
  test('on parallel rows under cosine', () =>
    expectKruskal(
      mapCells(integers(60, 2, 6), (x) => x + 1).filter(([x, y]) => x % y === 0),
      'cosine',
    ));
});

describe.each(BACKENDS)('on %s', (_, call) => {
  test('zero is a distance', async () => {
    const points = [5, 9, 5].map((x) => [x, x]);
    const { from, to, lengths } = await call('spanningTree', points, {});
    expect([[...from], [...to], [...lengths]]).toEqual([
      [0, 0],
      [2, 1],
      [0, Math.sqrt(32)],
    ]);
  });

  test('a 200 x 200 grid hangs on its first row', async () => {
    const grid = table(40_000, 2, (i, c) => (c ? i % 200 : Math.floor(i / 200)));
    const { from, to, lengths } = await call('spanningTree', grid, {});
    expect(lengths.every((length) => length === 1)).toBe(true);
    expect(to.every((row, e) => from[e] === (row < 200 ? row - 1 : row - 200))).toBe(true);
  });

  test('50,000 rows with 100 distinct values', async () => {
    const distinct = uniform(100, 3);
    const points = table(50_000, 3, (i, c) => distinct[i % 100][c]);
    const { from, to } = await call('spanningTree', points, {});
    const expected = reference.spanningTree(distinct);
    expect([from.slice(-99), to.slice(-99)]).toEqual([expected.from, expected.to]);
    expect(to.slice(0, -99).every((row, e) => from[e] === row % 100)).toBe(true);
  });

  test('i(i+1)/2 for 100,000 values of i is one path, which can be cut', async () => {
    const points = table(100_000, 1, (i) => (i * (i + 1)) / 2);
    const { from, to, lengths } = await call('spanningTree', points, {});
    expect(lengths.every((length, e) => length === e + 1 && from[e] === e && to[e] === e + 1)).toBe(true);
    expect((await call('treeCut', { from, to, lengths }, { k: 3 })).sizes).toHaveLength(3);
  });

  test('the centre of a ring, which no box rules out, joins its nearest point', async () => {
    const ring = table(
      20_000,
      2,
      (i, c) => (i === 777 ? 0.9999 : 1) * Math.sin((Math.PI * i) / 1e4 + (c * Math.PI) / 2),
    );
    const { from, to } = await call('spanningTree', [...ring, [0, 0]], {});
    expect([from.at(-1), to.at(-1)]).toEqual([777, 20_000]);
  });

  test('a length past float64 is refused, and one just within it is not', async () => {
    await expectRefused(
      call('spanningTree', line(-1e308, -9e307, 9e307, 1e308), {}),
      /rows 1 and 2 overflows/,
    );
    expect([...(await call('spanningTree', line(-1e308, 0, 1e308), {})).lengths]).toEqual([1e308, 1e308]);
  });
});

describe('tree cuts', () => {
  test.each(ALL_CASES)('have the least F on %s', async (input, all, metric) => {
    const points = all.slice(-36);
    const cut = await onBothUnlessRoutine(input)('treeCut', [points, { k: 3, metric, minClusterSize: 1 }]);
    expect(cut.optimal).toBe(true);
    expectClose(cut.objective, reference.treeCut(points, { k: 3, metric, minClusterSize: 1 }).objective);
  });

  test.each([1, 2, 3, 4])('have the reference’s labels, seed %i', async (seed) => {
    const points = blobs(60, seed + 1, 3, 3, seed);
    const cut = await onBoth('treeCut', [points, { k: 3 }]);
    expect(cut.labels).toEqual(reference.treeCut(points, { k: 3 }).labels);
  });

  test.each([
    ['shifted', (x) => x + 1.7e9],
    ['huge', (x) => x * 1e20],
    ['tiny', (x) => x * 1e-25],
  ])('part two %s pairs', async (_, change) => {
    const { labels } = await onBoth('treeCut', [mapCells(line(0, 1, 10, 11), change), { k: 2 }]);
    expect([...labels]).toEqual([0, 0, 1, 1]);
  });

  test('are not blinded by an outlier', async () => {
    const { labels } = await onBoth('treeCut', [line(0, 1, 10, 11, 1e9), { k: 3 }]);
    expect([...labels]).toEqual([0, 0, 1, 1, 2]);
  });
});
