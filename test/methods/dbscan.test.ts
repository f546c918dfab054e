import { describe, expect, test } from 'vitest';
import { createContext, dbscan } from '../../src/index.ts';
import * as reference from '../../src/reference/index.ts';
import { BACKENDS, expectRefused, onBoth, onBothUnlessRoutine, onCpu } from '../support/backends.ts';
import { ALL_CASES, blobs, integers, line, mapCells, table, uniform } from '../support/data.ts';
import { radiusFor, renumbered, scikitCases, TWO_HEAPS, TWO_HEAPS_LABELS } from '../support/density.ts';

async function expectTextbook(points, options, run = onBoth) {
  const result = await run('dbscan', [points, options]);
  expect(result).toEqual(reference.dbscan(points, options));
  return result;
}

describe('both backends give the textbook’s clusters', () => {
  test.each(ALL_CASES)('on %s', async (input, points, metric) => {
    const run = onBothUnlessRoutine(input);
    const radius = radiusFor(points, metric, 0.8);
    await expectTextbook(points, { radius, metric }, run);
    await expectTextbook(points, { radius: 2.5 * radius, minPoints: 36, metric }, run);
  });
  test.each([1, 2, 17, 255, 256, 257])('on %i points', (n) =>
    expectTextbook(uniform(n, 2, n), { radius: 0.07, minPoints: n % 4 || 4 }),
  );
  test.each([
    [2, 0.8, 12],
    [12, 3.6, 50],
  ])('on touching blobs in %i dimensions', (d, radius, minPoints) =>
    expectTextbook(blobs(900, d, 5, 14 / d, d), { radius, minPoints }),
  );
  test.each([0, 1, Math.SQRT2, 2, Infinity])('on integers with radius %f', (radius) =>
    expectTextbook(integers(300, 2, 24), { radius, minPoints: radius > 1.5 ? 7 : 2 }),
  );
  test('on a grid too fine for float32', async () => {
    const points = mapCells(integers(400, 2, 20), (x, i) => x + (i % 2) * 2 ** 40);
    await expectTextbook(points, { radius: 1, minPoints: 3 });
    await expectTextbook(points, { radius: 2, minPoints: 8 });
  });
  test('on tight clumps that one pair joins', async () => {
    const clumps = mapCells(
      uniform(600, 2),
      (x, i, c) => 0.2 * x + (c ? 0 : (i % 12) * (1 + (i % 12) / 150)),
    );
    const { sizes } = await expectTextbook(clumps, { radius: 0.9 });
    expect(sizes.length).toBeGreaterThan(1);
    expect(sizes[0]).toBeGreaterThan(100);
  });
  test('on very uneven weights', async () => {
    const weights = uniform(500, 1, 3).map(([x], i) => (i % 7 === 0 ? 0 : i % 100 === 1 ? 50 : x / 16));
    await expectTextbook(blobs(500, 2, 3), { radius: 1.5, minPoints: 2, weights });
    await expectTextbook(integers(500, 3, 7), { radius: 1, minPoints: 1, weights });
  });
});

test.each(scikitCases('dbscan'))(
  'scikit-learn agrees on %s',
  async (_, points, { options, labels, core }) => {
    const result = await expectTextbook(points, options);
    expect([...result.core]).toEqual(core);
    expect(Array.from(result.labels, (label) => label < 0)).toEqual(labels.map((label) => label < 0));
    expect(renumbered(core.map((row) => result.labels[row]))).toEqual(
      renumbered(core.map((row) => labels[row])),
    );
  },
);

describe.each(BACKENDS)('on %s', (_, call) => {
  const labelsOf = async (points, options) => [...(await call('dbscan', points, options)).labels];

  test('minPoints counts the point itself, and the radius its boundary', async () => {
    const { core, labels } = await call('dbscan', line(0, 1, 2, 10, 11, 12), { radius: 1, minPoints: 3 });
    expect([...core]).toEqual([1, 4]);
    expect([...labels]).toEqual([0, 0, 0, 1, 1, 1]);
  });

  test('equal rows count one each', async () => {
    expect(await labelsOf(TWO_HEAPS, { radius: 1, minPoints: 3 })).toEqual(TWO_HEAPS_LABELS);
  });

  test('a border point joins its nearest core point, the lowest on a tie', async () => {
    const withBorder = (x) => labelsOf(line(-8, -8, -8, -3, 3, 8, 8, 8, x), { radius: 5, minPoints: 5 });
    expect([(await withBorder(0.5))[8], (await withBorder(0))[8]]).toEqual([1, 0]);
  });

  test.each([
    [1.7e9, 1],
    [0, 1e20],
    [0, 1e-25],
  ])('shifted by %f and scaled by %f', async (shift, scale) => {
    const points = mapCells(line(0, 1, 10, 11), (x) => x * scale + shift);
    expect(await labelsOf(points, { radius: 2 * scale, minPoints: 2 })).toEqual([0, 0, 1, 1]);
  });

  test('at the ends of float64', async () => {
    const points = line(-1e308, -9e307, 9e307, 1e308);
    expect(await labelsOf(points, { radius: 2e307, minPoints: 2 })).toEqual([0, 0, 1, 1]);
  });

  test('weight w acts as w copies', async () => {
    const points = blobs(150, 2, 4, 4);
    const weights = integers(150, 1, 4, 5).flat();
    const copies = (values) => values.flatMap((value, i) => Array(weights[i]).fill(value));
    const options = { radius: 0.6, minPoints: 7 };
    const weighted = await labelsOf(points, { ...options, weights });
    expect([...renumbered(copies(weighted))]).toEqual(await labelsOf(copies(points), options));
  });

  test('a row of weight 0 bridges nothing, and fractions add up', async () => {
    expect(await labelsOf(line(0, 1, 2), { radius: 1, minPoints: 2, weights: [2, 0, 2] })).toEqual([0, 0, 1]);
    expect(await labelsOf(line(0, 1), { radius: 1, minPoints: 1, weights: [0.3, 0.7] })).toEqual([0, 0]);
  });

  test('too few rows are all noise', async () => {
    expect(await labelsOf(line(0, 1, 2), { radius: 9, minPoints: 1e12 })).toEqual([-1, -1, -1]);
  });

  test('20,000 points inside one radius', async () => {
    const { sizes, core } = await call('dbscan', uniform(20_000, 2), { radius: 2 });
    expect([[...sizes], core.length]).toEqual([[20_000], 20_000]);
  });
});

test('a radius that holds everything costs neither all pairs nor their memory', async () => {
  const context = await createContext({ backend: 'cpu' });
  await dbscan(uniform(20_000, 2), { radius: 2, context });
  expect(context.work.pairs).toBeLessThan(20_000 * 200);
  expect(context.work.peakBytes).toBeLessThan(20_000 * 500);
  context.destroy();
});

test('lists too long for one batch', async () => {
  const points = table(3000, 1, (i) => i);
  const { core } = await onCpu('dbscan', points, { radius: 400, minPoints: 801 });
  expect([core[0], core.at(-1), core.length]).toEqual([400, 2599, 2200]);
});

describe('predict', () => {
  test('takes the nearest core point within the radius', async () => {
    const points = line(0, 1, 2, 10, 11, 12);
    const result = await onCpu('dbscan', points, { radius: 1, minPoints: 3 });
    const { labels } = await onBoth('predict', [result, line(2, 2.1, 10.5, 6), { points }]);
    expect([...labels]).toEqual([0, -1, 1, -1]);
    await expectRefused(onCpu('predict', result, points, {}), /needs \{ points \}/);
  });

  test.each([0, 0.3])('repeats the run’s labels and the textbook’s at radius %f', async (radius) => {
    const all = blobs(500, 2, 4, 3);
    const points = all.slice(0, 400);
    const result = await onCpu('dbscan', points, { radius });
    const { labels } = await onBoth('predict', [result, all, { points }]);
    expect(labels.slice(0, 400)).toEqual(result.labels);
    expect(labels).toEqual(reference.predict(result, all, { points }).labels);
  });
});

test.each([
  [{}, /radius is required/],
  [{ radius: -1 }, /radius .* not -1/],
  [{ radius: 1, minPoints: 2.5 }, /minPoints .* not 2.5/],
  [{ radius: 1, weights: [1] }, /weights has 1 values/],
  [{ radius: 1, eps: 1 }, /no option "eps"/],
])('refuses %o', (options, message) => expectRefused(onCpu('dbscan', line(0, 1), options), message));
