import { describe, expect, test } from 'vitest';
import * as forel from '../../src/index.ts';
import * as reference from '../../src/reference/index.ts';
import { expectClose, expectRefused, onBoth, onCpu } from '../support/backends.ts';
import { inPage } from '../support/browser.ts';
import { expectCenters, expectSameRun, someWeights, withSteps } from '../support/centers.ts';
import { blobs, FORM, integers, mapCells, uniform } from '../support/data.ts';

// Over 6,144 distinct rows, restarts run on a sample. From 5,001 they run on all rows, from seeds on a grid.
const POINTS = blobs(7000, 3, 6, 3);
const inFloat32 = (points) => points.map((row) => Float32Array.from(row));

test.each([
  ['the defaults', POINTS, { k: 6 }],
  ['float32 rows', inFloat32(mapCells(blobs(6500, 5, 4, 2), (x) => x + 300)), { k: 9, restarts: 2 }],
  ['too few rows for a sample', blobs(5001, 2, 5), { k: 7, restarts: 2 }],
  ['more restarts than are seeded together', POINTS, { k: 2, restarts: 11 }],
  ['restarts with many close calls', integers(9000, 3, 30), { k: 20, restarts: 3 }],
  ['weights', POINTS, { k: 5, restarts: 2, weights: someWeights(7000).map((weight) => weight / 3) }],
  ['equal rows', [...POINTS, ...POINTS.slice(0, 900), ...POINTS.slice(0, 50)], { k: 5, restarts: 2 }],
  ['a tolerance of 0', POINTS, { k: 8, restarts: 1, tolerance: 0 }],
  ['Jancey’s steps', POINTS, { k: 5, restarts: 1, update: 'jancey' }],
  ['an outlier that leaves the grid too coarse', [...POINTS, [1e9, 0, 0]], { k: 5, restarts: 2 }],
  ['cosine', POINTS, { k: 5, restarts: 2, metric: 'cosine' }],
  ['haversine', mapCells(blobs(7000, 2, 5), (x) => 2 * x), { k: 5, restarts: 1, metric: 'haversine' }],
  ['a quadratic form', POINTS, { k: 4, restarts: 1, metric: { quadratic: FORM } }],
])('a large job is the reference’s, with %s', async (_, points, options) => {
  const result = await onBoth('kmeans', [points, options]);
  const expected = reference.kmeans(points, options);
  expectSameRun(result, expected);
  expectCenters(result, expected, points, options.metric);
  expectClose(result.inertia, expected.inertia);
});

test.each([
  ['a grid', integers(9000, 3, 30), 12],
  ['few distinct rows', integers(6000, 2, 2), 4],
])('on %s the backends agree, and the labels are those of the centres', async (_, points, clusters) => {
  const result = await onBoth('kmeans', [points, { k: 12, restarts: 2 }]);
  expect(result.sizes.length).toBe(clusters);
  expect(reference.predict(result, points).labels).toEqual(result.labels);
});

describe('tolerance', () => {
  const points = uniform(6000, 2);
  const iterations = async (rows, options) => (await onCpu('kmeans', rows, options)).iterations;

  test('stops a large job early, near its fixed point', async () => {
    const [early, full] = [
      await onCpu('kmeans', points, { k: 20, restarts: 1 }),
      await onCpu('kmeans', points, { k: 20, restarts: 1, tolerance: 0 }),
    ];
    expect(early.converged).toBe(true);
    expect(early.iterations).toBeLessThan(full.iterations);
    expectClose(early.inertia, full.inertia, 0.02);
  });

  test.each([
    ['up to 5,000 rows', points.slice(0, 5000), { k: 20, restarts: 1 }],
    ['from a given start', points, { init: points.slice(0, 20) }],
  ])('is 0 %s, unless it is given', async (_, rows, options) => {
    expect(await iterations(rows, options)).toBe(await iterations(rows, { ...options, tolerance: 0 }));
    const loose = { ...options, tolerance: 0.01 };
    expect(await iterations(rows, loose)).toBeLessThan(await iterations(rows, options));
    expect(await iterations(rows, loose)).toBe(reference.kmeans(rows, loose).iterations);
  });

  test('must not be negative', () =>
    expectRefused(onCpu('kmeans', points, { k: 2, tolerance: -1 }), /tolerance/));
});

test('onStep shows the winner’s run, with a label for every row', async () => {
  const points = [...POINTS, ...POINTS];
  const { result, steps } = await withSteps(forel, 'cpu', 'kmeans', points, { k: 9 });
  expect(steps.map(({ iteration }) => iteration)).toEqual([...Array(result.iterations + 1).keys()]);
  expect(forel.adjustedRand(steps.at(-1).labels, result.labels)).toBe(1);
  expect(steps.at(-1).objective).toBe(result.inertia);
});

test('on WebGPU, seeding and labels stay on the device', async () => {
  const [rows, k, maxIterations] = [30_000, 100, 12];
  const { readBacks, bytesRead } = await inPage(
    async (forel, data, options) => {
      const context = await forel.createContext({ device: forel.device });
      await forel.kmeans({ data, dimensions: 2 }, { ...options, context });
      context.destroy();
      return { ...context.work };
    },
    Float32Array.from(uniform(rows, 2).flat()),
    { k, maxIterations, restarts: 1, tolerance: 0 },
  );
  // Two seedings, the pass against rough centres, and two runs.
  expect(readBacks).toBe(3 + 2 * (maxIterations + 1));
  expect(bytesRead).toBeLessThan(6 * 4 * rows);
});

test('restarts on a GPU share their read-backs', async () => {
  const [one, ten] = await inPage(async ({ createContext, kmeans, device }, points) => {
    const counts: number[] = [];
    for (const restarts of [1, 10]) {
      const context = await createContext({ device });
      await kmeans(points, { k: 6, restarts, maxIterations: 3, context });
      counts.push(context.work.readBacks);
      context.destroy();
    }
    return counts;
  }, POINTS);
  expect(ten).toBeLessThanOrEqual(one + 4);
});
