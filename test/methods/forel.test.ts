import { describe, expect, test } from 'vitest';
import * as forel from '../../src/index.ts';
import * as reference from '../../src/reference/index.ts';
import { enumerateCuts } from '../../src/reference/tree-cut.ts';
import {
  BACKENDS,
  expectClose,
  expectRefused,
  onBoth,
  onBothUnlessRoutine,
  onCpu,
} from '../support/backends.ts';
import { inPage } from '../support/browser.ts';
import {
  copies,
  expectCenters,
  expectFalling,
  expectFields,
  HARD_PAIRS,
  someWeights,
  typicalLength,
  withSteps,
} from '../support/centers.ts';
import {
  blobs,
  integers,
  line,
  mapCells,
  TIED_CASES,
  table,
  UNTIED_CASES,
  uniform,
} from '../support/data.ts';

function expectSpheres(result, expected, points, metric?) {
  expectFields(result, expected, ['labels', 'sizes', 'order', 'radius', 'iterations', 'converged']);
  expectCenters(result, expected, points, metric);
}

async function expectReference(points, options) {
  const result = await onBoth('forel', [points, options]);
  expectSpheres(result, reference.forel(points, options), points, options.metric);
  return result;
}

describe('whole runs of FOREL are the reference’s', () => {
  test.each(UNTIED_CASES)('on %s', async (_, points, metric) => {
    const radius = typicalLength(points, metric);
    await expectReference(points, { radius, metric });
    const weights = someWeights(points.length);
    await expectReference(points, { radius, metric, weights, start: 'random', seed: 3 });
  });
  test.each([1, 2, 255, 256, 257])('on %i rows', (n) => expectReference(uniform(n, 2, n), { radius: 0.3 }));
  test.each([0, Infinity])('with radius %d', (radius) => expectReference(integers(80, 2, 5), { radius }));

  test.each([
    [2, 0.12],
    [12, 1],
  ])('on enough rows of %i to be packed again', (d, radius) => expectReference(uniform(4500, d), { radius }));

  test('where float32 guesses wrong about rows just off the surface', () => {
    const points = table(120, 1, (i) => 10 * (i >> 1) + (i % 2) * (1 + (i % 4 === 1 ? 1e-10 : -1e-10)));
    return expectReference(points, { radius: 1 });
  });

  test('on a grid too fine for float32', () => {
    const points = mapCells(integers(200, 2, 9), (x, i) => x + (i % 2) * 2 ** 30);
    return expectReference(points, { radius: 2.0123 });
  });

  test('when spheres are stopped short', async () => {
    const result = await expectReference(uniform(400, 2), { radius: 0.2, maxIterations: 2 });
    expect(result.converged).toBe(false);
  });
});

test.each(TIED_CASES)('with rows on the surface in %s, spheres hold just their rows', async (_, points) => {
  for (const radius of [1, Math.SQRT2, 2]) {
    const result = await onBoth('forel', [points.slice(0, 150), { radius }]);
    expect(result.converged).toBe(true);
    expect(reference.predict(result, points.slice(0, 150)).labels).toEqual(result.labels);
  }
});

describe.each(BACKENDS)('FOREL on %s', (_, call) => {
  const labelsOf = async (points, options) => [...(await call('forel', points, options)).labels];

  test('radius 0 gives a cluster for each distinct row, and the surface is inside', async () => {
    expect(await labelsOf(line(0.1, 0.3, 0.1, 0.1, 0.2), { radius: 0 })).toEqual([0, 1, 0, 0, 2]);
    const points = [0, 1, 0, 0].map((i) => [10.1 + i, 20.3]);
    for (const metric of ['cosine', 'haversine'])
      expect(await labelsOf(points, { radius: 0, metric })).toEqual([0, 1, 0, 0]);
    const triangle = table(2, 2, (i, c) => i * (3 + c));
    expect(await labelsOf(triangle, { radius: 5 })).toEqual([0, 0]);
    expect(await labelsOf(triangle, { radius: 5 - 1e-15 })).toEqual([0, 1]);
  });

  test.each(HARD_PAIRS)('two %s pairs are parted, in one stage or two', async (_, points, unit) => {
    expect(await labelsOf(points, { radius: 2 * unit })).toEqual([0, 0, 1, 1]);
    expect([...(await call('forelTree', points, { k: 2 })).labels]).toEqual([0, 0, 1, 1]);
  });

  test('outliers and the ends of float64 do not blind it', async () => {
    expect(await labelsOf(line(0, 1, 10, 11, 1e9), { radius: 2 })).toEqual([0, 0, 1, 1, 2]);
    expect([...(await call('forelTree', line(0, 1, 10, 11, 1e9), { k: 3 })).labels]).toEqual([0, 0, 1, 1, 2]);
    const { centers } = await call('forel', line(-1e308, -9e307, 9e307, 1e308), { radius: 2e307 });
    expectClose(centers, [-9.5e307, 9.5e307]);
  });

  test('a sphere can lie on the date line', async () => {
    const points = [179.9, -179.9].map((longitude) => [0, longitude]);
    const { centers } = await call('forel', points, { radius: 22_300, metric: 'haversine' });
    expectClose(centers.map(Math.abs), [0, 180]);
    expect(await labelsOf(points, { radius: 22_200, metric: 'haversine' })).toEqual([0, 1]);
  });

  test('weight w acts as w copies, and weight 0 as none', async () => {
    const [points, weights] = [uniform(150, 2), someWeights(150)];
    const weighted = await call('forel', points, { radius: 0.2, weights });
    const copied = await call('forel', copies(points, weights), { radius: 0.2 });
    const centerOfRow = ({ labels, centers }) => Array.from(labels, (l) => centers.slice(2 * l, 2 * l + 2));
    expect(copies(centerOfRow(weighted), weights)).toEqual(centerOfRow(copied));
  });
});

describe('onStep', () => {
  test('shows the article’s sphere on both backends', async () => {
    const args = ['forel', line(0, -9, 8, 9), { radius: 10 }];
    const { steps } = await withSteps(forel, 'cpu', ...args);
    const first = steps.filter((step) => step.sphere === 0);
    expectClose(
      first.flatMap(({ center, rows, objective }) => [center[0], rows.length, objective]),
      [0, 4, 174, 2, 3, 211, 17 / 3, 3, 754 / 3],
    );
    expect((await inPage(withSteps, 'webgpu', ...args)).steps).toEqual(steps);
  });

  test.each(UNTIED_CASES)('shows the sum rising at every move on %s', async (_, points, metric) => {
    const options = {
      radius: typicalLength(points, metric),
      metric,
      weights: points.map((_, i) => 1 + (i % 3)),
    };
    const { result, steps } = await withSteps(forel, 'cpu', 'forel', points, options);
    expect(steps.length).toBe(result.iterations + result.sizes.length);
    for (const [sphere, cluster] of result.order.entries()) {
      const own = steps.filter((step) => step.sphere === sphere);
      expect(own.at(-1).rows.length).toBe(result.sizes[cluster]);
      // A row alone is its own centroid.
      if (own[0].rows.length > 1) expectFalling(own.map((step) => -step.objective));
    }
  });
});

test('the device makes at least 8 moves a read-back', async () => {
  const { result, work } = await inPage(withSteps, 'webgpu', 'forel', uniform(3000, 2), { radius: 0.08 });
  expect(8 * work.readBacks).toBeLessThanOrEqual(result.iterations);
});

describe('two stages', () => {
  async function expectTwoStages(points, options, run = onBoth) {
    const result = await run('forelTree', [points, options]);
    const expected = reference.forelTree(points, { ...options, radius: result.radius });
    expectSpheres(result.spheres, expected.spheres, points, options.metric);
    expectFields(result, expected, ['labels', 'sizes', 'optimal', 'minClusterSize', 'method', 'metric']);
    return result;
  }

  test.each(UNTIED_CASES)('are the reference’s on %s', async (input, all, metric) => {
    const points = all.slice(-100);
    const options = { k: 3, metric, radius: 0.9 * typicalLength(points, metric) };
    const { spheres, objective } = await expectTwoStages(points, options, onBothUnlessRoutine(input));
    // From the same centres: their last place, in degrees, is over 1e-9 of a metre-long edge.
    const tree = reference.spanningTree({ data: spheres.centers, dimensions: points[0].length }, { metric });
    expectClose(objective, enumerateCuts(tree, options, spheres.sizes).objective);
  });

  test('count weights towards the floor, and place spheres of weight 0', async () => {
    const points = [...uniform(120, 2), [5, 5], [-3, 0]];
    const weights = [...someWeights(120), 0, 0];
    await expectTwoStages(points, { k: 3, radius: 0.15, weights, start: 'random' });
    const { labels } = await expectTwoStages(points, { k: 3, radius: 0.15, weights, minClusterSize: 30 });
    for (const k of [0, 1, 2])
      expect(copies(labels, weights).filter((l) => l === k).length).toBeGreaterThan(29);
  });

  test('report the radius that they chose', () => expectTwoStages(blobs(100, 2, 3), { k: 3 }));

  test.each([
    ['blobs in the plane', mapCells(blobs(9000, 2, 1, 0), (x, i, c) => x + (c ? 12 * (i % 4) : 0)), 4],
    ['blobs in 32 dimensions', blobs(1000, 32, 5, 3), 5],
    [
      'rings',
      mapCells(blobs(3000, 2, 1, 0), (x, i, c) => x + 12 * (1 + (i % 3)) * Math.sin(i + (c * Math.PI) / 2)),
      3,
    ],
    [
      'two close spirals',
      table(3000, 2, (i, c) => (3 + i / 200) * Math.sin(i / 200 + (i % 2) * Math.PI + (c * Math.PI) / 2)),
      2,
    ],
  ])('choose a radius that recovers %s', async (_, points, k) => {
    const { labels } = await onCpu('forelTree', points, { k });
    expect(labels).toEqual(Int32Array.from(points, (_, row) => row % k));
  });
});

test.each([
  ['forel', {}, /radius is required/],
  ['forel', { radius: -1 }, /not -1/],
  ['forel', { radius: 1, k: 2 }, /no option "k"/],
  ['forel', { radius: 1, start: 'last' }, /"last"/],
  ['forelTree', { k: 5 }, /not 5/],
  ['forelTree', { k: 4 }, /only 3 distinct rows/],
  ['forelTree', { k: 2, radius: 9 }, /radius 9 leaves 1 spheres/],
  ['forelTree', { k: 2, radius: 0, minClusterSize: 3 }, /minClusterSize 3 is too large/],
])('%s refuses %j', (name, options, message) =>
  expectRefused(onCpu(name, line(0, 0, 2, 3), options), message),
);
