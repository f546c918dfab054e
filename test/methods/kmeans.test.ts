import { describe, expect, test } from 'vitest';
import * as forel from '../../src/index.ts';
import * as reference from '../../src/reference/index.ts';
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
  expectSameRun,
  HARD_PAIRS,
  someWeights,
  withSteps,
} from '../support/centers.ts';
import { blobs, line, METRICS, mapCells, TIED_CASES, table, UNTIED_CASES, uniform } from '../support/data.ts';

async function expectReference(points, options, run = onBoth) {
  const result = await run('kmeans', [points, options]);
  const expected = reference.kmeans(points, options);
  expectSameRun(result, expected);
  expectCenters(result, expected, points, options.metric);
  expectClose(result.inertia, expected.inertia);
  return result;
}

describe('whole runs are the reference’s', () => {
  const points = blobs(200, 3, 6, 2);

  test.each(UNTIED_CASES)('on %s', async (input, points, metric) => {
    const run = onBothUnlessRoutine(input);
    await expectReference(points, { k: 5, metric, restarts: 2 }, run);
    const weights = someWeights(points.length);
    await expectReference(points, { k: 4, metric, weights, update: 'jancey', restarts: 1, seed: 7 }, run);
  });
  test('with the default restarts', () => expectReference(points, { k: 6 }));
  test('with more centres than one run of 16', () => expectReference(points, { k: 37, restarts: 1 }));
  test.each([1, 2, 255, 256, 257])('on %i rows', (n) =>
    expectReference(uniform(n, 3, n), { k: Math.min(n, 3), restarts: 1 }),
  );

  test.each(['reseed', 'drop'])('from starts that leave clusters empty, under %s', async (emptyClusters) => {
    const init = [[90, 0, 0], ...points.slice(0, 3), points[1], [0, -70, 0]];
    const initialLabels = points.map((_, row) => [0, 2, 5][row % 3]);
    for (const more of [{}, { update: 'jancey' }, { weights: someWeights(200) }]) {
      const { sizes } = await expectReference(points, { init, emptyClusters, ...more });
      expect(sizes.length === 6).toBe(emptyClusters === 'reseed');
      await expectReference(points, { initialLabels, emptyClusters, ...more });
    }
  });
  test('with restarts after a given start', () =>
    expectReference(points, { init: points.slice(0, 7), restarts: 3 }));
  test('when cut short', async () => {
    expect((await expectReference(points, { k: 9, maxIterations: 2, restarts: 2 })).converged).toBe(false);
  });
  test.each(METRICS)('from centres in the caller’s units under %s', (_, points, metric) =>
    expectReference(points, { init: points.slice(0, 3), metric }),
  );
});

test.each(TIED_CASES)('on %s the backends agree, on a fixed point', async (_, points) => {
  for (const update of ['lloyd', 'jancey']) {
    const result = await onBoth('kmeans', [points, { k: 4, restarts: 2, update }]);
    expect(result.converged).toBe(true);
    expect(reference.predict(result, points).labels).toEqual(result.labels);
    const means = result.sizes.length * points[0].length;
    const sums = new Float64Array(means);
    points.forEach((row, i) => {
      for (const [c, x] of row.entries()) sums[result.labels[i] * row.length + c] += x;
    });
    expectClose(
      result.centers,
      sums.map((sum, at) => sum / result.sizes[Math.floor(at / points[0].length)]),
    );
  }
});

describe.each(BACKENDS)('on %s', (_, call) => {
  const run = async (points, options) => {
    const result = await call('kmeans', points, options);
    return { ...result, labels: [...result.labels], centers: [...result.centers], sizes: [...result.sizes] };
  };

  test('{0}, {1, 9}, {10} loses its middle group, or refills it', async () => {
    const [points, initialLabels] = [line(0, 1, 9, 10), [0, 1, 1, 2]];
    const dropped = await run(points, { initialLabels, emptyClusters: 'drop' });
    expect(dropped).toMatchObject({ labels: [0, 0, 1, 1], centers: [0.5, 9.5], inertia: 1 });
    expect((await run(points, { initialLabels })).labels).toEqual([0, 1, 2, 2]);
  });

  test('a uniform density on three intervals has two end states', async () => {
    // Two Gauss points an interval integrate squares exactly.
    const nodes = [0.5, 4.5, 9.5].flatMap((middle) => [-1, 1].map((side) => middle + side / Math.sqrt(12)));
    const weights = nodes.map(() => 1 / 6);
    const first = await run(line(...nodes), { init: line(0, 4), weights });
    expectClose([...first.centers, first.inertia], [1 / 2, 7, 17 / 4]);
    const second = await run(line(...nodes), { init: line(4, 10), weights });
    expectClose([...second.centers, second.inertia], [5 / 2, 19 / 2, 11 / 4]);
  });

  test.each(HARD_PAIRS)('two %s pairs are parted', async (_, points, unit) => {
    const { labels, inertia } = await run(points, { k: 2 });
    expect(labels).toEqual([0, 0, 1, 1]);
    expectClose(inertia, unit ** 2);
  });

  test('an outlier does not blind it', async () => {
    expect((await run(line(0, 1, 10, 11, 1e9), { k: 3 })).labels).toEqual([0, 0, 1, 1, 2]);
  });

  test('a million values of 201 have the centre 201', async () => {
    const points = { data: new Uint8Array(1e6).fill(201), dimensions: 1 };
    const { centers, inertia } = await call('kmeans', points, { k: 1, restarts: 1 });
    expect([...centers, inertia]).toEqual([201, 0]);
  });

  test('a centre far from the data, or a repeated one, is brought in', async () => {
    const far = await run(line(100, 101, 110, 111), { init: line(100, 110, 500) });
    expect(far).toMatchObject({ sizes: [1, 2, 1], centers: [100, 110.5, 101] });
    expect((await run(line(0, 1, 10, 11), { init: line(0, 0) })).labels).toEqual([0, 0, 1, 1]);
  });

  test('two distinct values give two clusters at once', async () => {
    for (const options of [{ k: 3 }, { init: line(1, 2, 7) }]) {
      const result = await run(line(1, 1, 1, 2, 2, 2), options);
      expect(result).toMatchObject({ sizes: [3, 3], centers: [1, 2], iterations: 1, converged: true });
    }
  });

  test('a run that is cut short has the labels of its centres', async () => {
    const result = await run(
      table(10, 1, (i) => i),
      { init: line(0, 1), maxIterations: 1 },
    );
    expect(result).toMatchObject({ converged: false, centers: [0, 5], sizes: [3, 7] });
  });

  test('weight 0 does not pull, and weight w acts as w copies', async () => {
    const result = await run(line(0, 1, 10, 11, 1e6), { k: 2, weights: [1, 1, 1, 1, 0] });
    expect(result).toMatchObject({ centers: [0.5, 10.5], sizes: [2, 3], inertia: 1 });
    const [points, weights] = [uniform(120, 2), someWeights(120)];
    const init = points.slice(0, 4);
    const [weighted, copied] = [
      await run(points, { init, weights }),
      await run(copies(points, weights), { init }),
    ];
    expect([copies(weighted.labels, weights), weighted.centers]).toEqual([copied.labels, copied.centers]);
    expectClose(weighted.inertia, copied.inertia);
  });

  test('an inertia past float64 is refused, and far rows without one are not', async () => {
    await expectRefused(run(line(-1e308, -9e307, 9e307, 1e308), { k: 2 }), /inertia overflows/);
    const result = await run(line(-1e308, -1e308, 1e308, 1e308), { k: 2 });
    expect(result).toMatchObject({ centers: [-1e308, 1e308], inertia: 0 });
  });

  test('a centre can lie on the date line', async () => {
    const points = [179.9, -179.9].map((longitude) => [0, longitude]);
    expectClose((await run(points, { k: 1, metric: 'haversine' })).centers.map(Math.abs), [0, 180]);
  });
});

test('25 tight blobs on a grid are all found, for 20 seeds of 20', async () => {
  const cell = (i, c) => (c ? i % 5 : Math.floor(i / 5) % 5);
  const points = mapCells(blobs(500, 2, 1, 0), (x, i, c) => cell(i, c) + 0.05 * x);
  const truth = Int32Array.from(points, (_, i) => i % 25);
  for (let seed = 0; seed < 20; seed++)
    expect((await onCpu('kmeans', points, { k: 25, seed })).labels).toEqual(truth);
  expect((await onBoth('kmeans', [points, { k: 25 }])).labels).toEqual(truth);
});

test('views with an offset are read rightly and left untouched', async () => {
  const all = Float64Array.of(99, 0, 1, 10, 11, 9, 2, 99);
  const initialLabels = Int32Array.of(0, 1, 1, 1);
  const [points, init] = [all.subarray(1, 5), all.subarray(5, 7)].map((data) => ({ data, dimensions: 1 }));
  expect([...(await onCpu('kmeans', points, { init })).centers]).toEqual([10.5, 0.5]);
  expect([...(await onCpu('kmeans', points, { initialLabels })).labels]).toEqual([0, 0, 1, 1]);
  expect([...all, ...initialLabels]).toEqual([99, 0, 1, 10, 11, 9, 2, 99, 0, 1, 1, 1]);
});

describe('onStep', () => {
  test.each(UNTIED_CASES)('shows the inertia falling until the end on %s', async (_, points, metric) => {
    const options = { k: 5, restarts: 1, metric, weights: points.map((_, row) => 1 + (row % 3)) };
    const { result, steps } = await withSteps(forel, 'cpu', 'kmeans', points, options);
    expect(steps.map((step) => step.iteration)).toEqual([...Array(result.iterations + 1).keys()]);
    expectFalling(steps.map((step) => step.objective));
    expect(steps.at(-1).objective).toBe(result.inertia);
  });

  test('shows Jancey’s reflections, then a plain step', async () => {
    const options = { init: line(0, 10), update: 'jancey' };
    const { steps } = await withSteps(forel, 'cpu', 'kmeans', line(0, 2, 10, 14), options);
    expect(steps.flatMap((step) => [...step.centers])).toEqual([0, 10, 2, 14, 1, 12]);
  });

  test('is the same on WebGPU, with one read-back an assignment', async () => {
    const points = uniform(2000, 4);
    const args = ['kmeans', points, { init: points.slice(0, 6) }];
    const { steps, work } = await inPage(withSteps, 'webgpu', ...args);
    expect(steps).toEqual((await withSteps(forel, 'cpu', ...args)).steps);
    expect(work.readBacks).toBe(steps.length);
  });
});

test.each([
  [{ k: 5 }, /k must be at most.*not 5/],
  [{ k: 0 }, /not 0/],
  [{ k: 2.5 }, /not 2.5/],
  [{}, /k is required/],
  [{ k: 3, init: line(0, 1) }, /init has 2 centres/],
  [{ init: [[0, 1]] }, /init has 2 columns/],
  [{ init: line(0), initialLabels: [0, 0, 0, 0] }, /not both/],
  [{ k: 2, initialLabels: [0, 1, 2, 0] }, /row 2 is 2/],
  [{ k: 2, weights: [1, 1, -1, 1] }, /row 2 is -1/],
  [{ k: 2, update: 'forgy' }, /"forgy"/],
  [{ k: 2, metric: { quadratic: { data: [1], dimensions: 1 } } }, /quadratic must be an array of rows/],
  [{ k: 2, restart: 2 }, /no option "restart"/],
])('%j is refused', (options, message) => expectRefused(onCpu('kmeans', line(0, 1, 2, 3), options), message));
