import { describe, expect, test, vi } from 'vitest';
import { atOnce } from '../../src/base/progress.ts';
import { Quantizer } from '../../src/exact/filter/quantizer.ts';
import * as forel from '../../src/index.ts';
import { CentroidBounds } from '../../src/methods/transfer/centroid-bounds.ts';
import { Groups } from '../../src/methods/transfer/groups.ts';
import { criterionOf } from '../../src/reference/criteria.ts';
import * as reference from '../../src/reference/index.ts';
import { Sample } from '../../src/reference/sample.ts';
import { readSpace } from '../../src/space/space.ts';
import { expectClose, expectRefused, onBoth, onCpu, triesGpu } from '../support/backends.ts';
import {
  copies,
  expectCenters,
  expectFalling,
  expectFields,
  expectSameRun,
  HARD_PAIRS,
  inTurn,
  someWeights,
  withSteps,
} from '../support/centers.ts';
import { blobs, FORM, integers, line, mapCells, TIED, table, UNTIED, uniform } from '../support/data.ts';
import { fourBlobs, GRID, planted, slanted } from '../support/planted.ts';

const CRITERIA = ['scatter', 'determinant', 'trace', 'concentration'];
const CASES = [
  ...['a line', 'blobs in 4 dimensions', 'a large offset', 'a huge unit', 'a tiny unit'].map((name) => [
    name,
    UNTIED[name].slice(0, 40),
    undefined,
  ]),
  ['a quadratic form', blobs(40, 3, 4), { quadratic: FORM }],
];
/** `k`, unless the criterion finds it. */
const asking = (criterion, k) => (criterion === 'concentration' ? { criterion } : { criterion, k });

async function expectReference(points, options, both = false) {
  const result = await (both ? onBoth('transfer', [points, options]) : onCpu('transfer', points, options));
  const expected = reference.transfer(points, options);
  expectSameRun(result, expected);
  expectCenters(result, expected, points);
  expectClose(result.objective, expected.objective);
  expectClose(result.logDeterminant ?? 0, expected.logDeterminant ?? 0, 0, 1e-9);
  return result;
}

describe.each(CRITERIA)('%s', (criterion) => {
  test.each(CASES)('gives the reference’s runs on %s', async (input, points, metric) => {
    await expectReference(points, { criterion, metric, k: 3, restarts: 2 }, triesGpu(input));
    await expectReference(points, {
      criterion,
      metric,
      initialLabels: inTurn(points, 5),
      weights: someWeights(40),
    });
  });

  test('finds groups too tight for float32', async () => {
    const points = UNTIED['groups too tight for float32'];
    const { labels } = await onBoth('transfer', [points, { criterion, k: 3, restarts: 2 }]);
    expect([...labels]).toEqual(inTurn(points, 3));
  });

  test('agrees on both backends on tied rows, and no move improves the result', async () => {
    const points = TIED['small integers'].slice(0, 40);
    const { labels, sizes, converged } = await onBoth('transfer', [points, { criterion, k: 3, restarts: 2 }]);
    expect(converged).toBe(true);
    const score = criterionOf(new Sample(points, {}), { criterion });
    const moves = points.flatMap((_, row) =>
      [...sizes.keys()].map((group) => score([...labels.with(row, group)])),
    );
    expectClose(Math.min(...moves), score([...labels]));
  });

  test('is not kept going by ties that rounding blurs', async () => {
    for (let seed = 0; seed < 60; seed++) {
      const points = mapCells(integers(30, 2, 7, seed), (x) => 0.1 * x + 0.7);
      const { converged } = await onCpu('transfer', points, {
        criterion,
        initialLabels: inTurn(points, 2 + (seed % 3)),
      });
      expect(converged, `seed ${seed}`).toBe(true);
    }
  });

  test('improves its objective at every move', async () => {
    const points = blobs(60, 3, 4, 3);
    const options = { criterion, initialLabels: inTurn(points, 4) };
    const { result, steps } = await withSteps(forel, 'cpu', 'transfer', [...points].sort(), options);
    expect(steps.length).toBeGreaterThan(20);
    expect(steps[0]).toMatchObject({ restart: 0, iteration: 0, row: -1 });
    expectFalling(steps.map(({ objective }) => (criterion === 'trace' ? -objective : objective)));
    expectClose(steps.at(-1).objective, result.objective);
  });

  test('finds four blobs in any unit and order', async () => {
    for (const { points, labels, seed } of fourBlobs(4)) {
      const result = await onCpu('transfer', points, { ...asking(criterion, 4), seed });
      expect(result.labels, `seed ${seed}`).toEqual(labels);
    }
  });

  test.each(HARD_PAIRS)('parts two %s pairs', async (_, points) => {
    for (const start of [{ k: 2 }, { initialLabels: [0, 1, 1, 1] }, { k: 2, exhaustive: true }]) {
      const { labels } = await onCpu('transfer', points, {
        criterion,
        ...start,
        ...(criterion === 'concentration' && { beta: 0.2 }),
      });
      expect([...labels]).toEqual([0, 0, 1, 1]);
    }
  });

  test('takes weight w as w copies', async () => {
    const { points } = planted(line(0, 20, 45), 10);
    const weights = someWeights(30);
    const weighted = await onCpu('transfer', points, { ...asking(criterion, 3), weights });
    const copied = await onCpu('transfer', copies(points, weights), asking(criterion, 3));
    expect(weighted.centers).toEqual(copied.centers);
    expectClose(weighted.objective, copied.objective);
  });

  test('searches all partitions as the reference does', async () => {
    await expectReference(uniform(7, 2), { ...asking(criterion, 3), exhaustive: true });
    const weights = [2, 1, 0, 0.5, 3, 1, 1, 4, 1, 2];
    await expectReference(uniform(10, 3), {
      criterion,
      k: 2,
      exhaustive: true,
      weights,
      metric: { quadratic: FORM },
    });
  });
});

describe('scatter', () => {
  test('moves a row that is nearest to its own centre, where k-means stops', async () => {
    const [points, initialLabels] = [line(0, 4, 7), [0, 0, 1]];
    expect((await onCpu('kmeans', points, { initialLabels })).inertia).toBe(8);
    expect(await expectReference(points, { initialLabels })).toMatchObject({ objective: 4.5 });
  });

  test('finds 25 blobs on a grid for 20 seeds', async () => {
    for (let seed = 0; seed < 20; seed++) {
      expect((await onCpu('transfer', GRID.points, { k: 25, seed })).labels, `seed ${seed}`).toEqual(
        GRID.labels,
      );
    }
  });

  test.each([
    ['an outlier', line(0, 1, 10, 11, 1e9), { k: 3 }, [0.5, 10.5, 1e9]],
    ['an outlier of weight 0', line(0, 1, 10, 11, 1e6), { k: 2, weights: [1, 1, 1, 1, 0] }, [0.5, 10.5]],
    ['too few distinct rows', line(1, 1, 1, 2, 2, 2), { k: 3 }, [1, 2]],
    ['too few distinct rows to search', line(1, 1, 1, 2, 2, 2), { k: 3, exhaustive: true }, [1, 2]],
    ['an empty starting cluster', line(0, 1, 10, 11), { k: 2, initialLabels: [1, 1, 1, 1] }, [0.5, 10.5]],
    ['one row', line(7), { k: 1 }, [7]],
  ])('copes with %s', async (_, points, options, centers) => {
    expect([...(await expectReference(points, options, true)).centers]).toEqual(centers);
  });

  test('moves a row that far outweighs the rest of its cluster', async () => {
    const { labels } = await expectReference(line(0, 10, 1), {
      initialLabels: [0, 0, 1],
      weights: [1e30, 1, 1],
    });
    expect([...labels]).toEqual([1, 0, 1]);
  });

  test('measures far fewer distances than it has rows and clusters to try', async () => {
    const measured = vi.spyOn(Groups.prototype, 'squareToCentroid');
    const { iterations } = await onCpu('transfer', uniform(1000, 2), { k: 10, restarts: 1 });
    const { length } = measured.mock.calls;
    measured.mockRestore();
    expect(length).toBeLessThan((iterations * 1000 * 10) / 3);
  });

  test.each([
    ['a line', UNTIED['a line'], undefined, undefined],
    ['a large offset, with room for half the rows', UNTIED['a large offset'], undefined, 60],
    ['a far outlier', UNTIED['one far outlier'], undefined, undefined],
    ['a quadratic form', blobs(40, 3, 4), { quadratic: FORM }, undefined],
  ])('keeps its bounds under the distances on %s', (_, all, metric, entries) => {
    const space = readSpace(all.slice(-40), metric);
    const masses = Float64Array.from(someWeights(40), (weight) => 100 ** -weight);
    const labels = Int32Array.from(masses, (_, row) => row % 3);
    const groups = atOnce(Groups.of(space, new Quantizer(space), labels, 3, masses));
    const bounds = new CentroidBounds(groups, entries);
    for (const [row, group] of integers(300, 2, 40).map(([row, draw]) => [row, draw % 3])) {
      for (const other of [0, 1, 2]) bounds.measure(row, other);
      if (group !== labels[row] && groups.massBeside(row) > 0) bounds.move(row, group);
      const slack = table(40, 3, (i, g) => groups.squareToCentroid(i, g) - bounds.least(i, g));
      expect(Math.min(...slack.flat())).toBeGreaterThanOrEqual(0);
    }
  });

  test('says when it was cut short', async () => {
    const points = uniform(40, 2);
    const result = await expectReference(points, { initialLabels: inTurn(points, 4), maxIterations: 1 });
    expect(result).toMatchObject({ iterations: 1, converged: false });
  });

  test('refuses an objective past float64', () =>
    expectRefused(onCpu('transfer', line(-1e308, -9e307, 9e307, 1e308), { k: 2 }), /objective overflows/));

  test('searches FOREL’s spheres in place of the rows', async () => {
    const { points, labels } = planted(line(0, 15, 40), 50);
    const spheres = await onCpu('forel', points, { radius: 1.5 });
    expect(spheres.sizes.length).toBeGreaterThan(5);
    const centers = { data: spheres.centers, dimensions: 1 };
    const best = await onCpu('transfer', centers, { k: 3, weights: spheres.sizes, exhaustive: true });
    expect(spheres.labels.map((sphere) => best.labels[sphere])).toEqual(labels);
  });
});

describe.each(['determinant', 'trace'])('%s', (criterion) => {
  test('is unchanged by an invertible linear map', async () => {
    const points = blobs(120, 3, 4, 2);
    const mapped = points.map(([x, y, z]) => [1e4 * x + 3e4 * y, 1e-3 * (x + 3.01 * y), z - 50 * x + 7]);
    const options = { criterion, initialLabels: inTurn(points, 3) };
    const [plain, other] = await Promise.all(
      [points, mapped].map((rows) => onCpu('transfer', rows, options)),
    );
    expect(plain.iterations).toBeGreaterThan(2);
    expectFields(other, plain, ['labels', 'iterations']);
    expectClose(other.objective, plain.objective * (criterion === 'trace' ? 1 : 0.1 ** 2));
  });

  test.each([2, 3])('finds %i slanted clusters where scatter does not', async (k) => {
    for (let seed = 0; seed < 4; seed++) {
      const { points, labels } = slanted(k, 80, seed);
      expect((await onCpu('transfer', points, { criterion, k, seed })).labels, `seed ${seed}`).toEqual(
        labels,
      );
      expect(forel.adjustedRand((await onCpu('transfer', points, { k, seed })).labels, labels)).toBeLessThan(
        0.3,
      );
    }
  });

  test('has its long clusters predicted from their rows', async () => {
    const { points } = slanted(2, 80, 0);
    const { labels, sizes } = await onCpu('transfer', points, { criterion, k: 2 });
    const nudged = mapCells(points, (x) => x + 0.1);
    expect((await onCpu('predict', { labels, sizes }, nudged, { points })).labels).toEqual(labels);
  });

  test('keeps its digits when an outlier leaves a cluster', async () => {
    const { labels } = await expectReference(line(1e9, 0, 1, 10, 11), {
      criterion,
      initialLabels: [0, 0, 0, 1, 2],
    });
    expect(forel.adjustedRand(labels, [0, 1, 1, 2, 2])).toBe(1);
  });

  test.each([
    ['a constant column', mapCells(uniform(10, 3), (x, _, c) => (c === 1 ? 0.1 : x)), /singular.* column 1/],
    ['a sum of columns', uniform(10, 2).map(([x, y]) => [x, y, x + y]), /singular.* column 2/],
    ['too few rows', uniform(4, 3), /singular.* at least 5 rows/],
    ['a column that the moves make constant', table(10, 2, (i, c) => (c ? i % 2 : i)), /singular/],
  ])('refuses %s', async (_, points, message) => {
    await expectRefused(onCpu('transfer', points, { criterion, k: 2 }), message);
    await expectRefused(onCpu('transfer', points, { criterion, k: 2, exhaustive: true }), message);
  });
});

test('a determinant past float64 is still known by its logarithm', async () => {
  const points = blobs(100, 32, 2);
  const options = { criterion: 'determinant', initialLabels: inTurn(points, 2) };
  const plain = await onCpu('transfer', points, options);
  const huge = await onCpu(
    'transfer',
    mapCells(points, (x) => 1e5 * x),
    options,
  );
  expect(huge).toMatchObject({ labels: plain.labels, objective: Infinity });
  expectClose(huge.logDeterminant, Math.log(plain.objective) + 64 * Math.log(1e5));
});

describe('concentration', () => {
  const criterion = 'concentration';

  test('is α·I/I₀ + β/Z', async () => {
    const options = { criterion, initialLabels: [0, 0, 1, 1], alpha: 2, beta: 0.5 };
    expectClose(
      (await onCpu('transfer', line(0, 1, 10, 11), options)).objective,
      2 / Math.sqrt(101) + 0.5 * 2,
    );
    const linear = await onCpu('transfer', line(0, 1, 10, 11), { ...options, r: 1, s: 1 });
    expectClose(linear.objective, 2 * (2 / 21) + 0.5 / 0.5);
  });

  test.each([
    {},
    { r: 1 },
    { r: 0.3, s: 0 },
    { r: 5, s: 1, beta: 0.06 },
    { s: -3 },
    { r: 64, s: 16 },
    { beta: 0 },
  ])('gives the reference’s runs with %j', async (balance) => {
    const points = blobs(24, 2, 3, 4);
    await expectReference(points, { criterion, ...balance, restarts: 3, weights: someWeights(24) }, true);
    await expectReference(points, { criterion, ...balance, initialLabels: inTurn(points, 5) });
    await expectReference(points.slice(0, 6), { criterion, ...balance, exhaustive: true });
  });

  test('keeps its sums when an outlier leaves a cluster', async () => {
    const points = [[1e6], ...uniform(15, 1)];
    const { sizes } = await expectReference(points, {
      criterion,
      r: 4,
      beta: 1e-8,
      initialLabels: inTurn(points, 2),
    });
    expect(sizes.length).toBeGreaterThan(2);
  });

  test.each([
    [2, 2],
    [3, 1],
    [9, 2],
    [6, 8],
    [10, 32],
  ])('finds %i blobs in %i dimensions unaided', async (count, width) => {
    const centers = table(
      count,
      width,
      (i, c) => 16 * (width > 2 ? Number(c === i) : c ? Math.floor(i / 3) : i % 3),
    );
    const { points, labels } = planted(centers, 30, { shuffled: true });
    expect((await onCpu('transfer', points, { criterion })).labels).toEqual(labels);
  });

  test('leaves equal rows in one cluster', async () => {
    for (const r of [1, 2]) {
      const { sizes, objective } = await onCpu('transfer', TIED['equal rows'], { criterion, r, beta: 0.5 });
      expect([...sizes, objective]).toEqual([40, 0.5]);
    }
  });
});

test('an abort stops a full search', async () => {
  const controller = new AbortController();
  const onProgress = (done) => done > 0 && controller.abort('enough');
  const options = { criterion: 'concentration', exhaustive: true, signal: controller.signal, onProgress };
  await expect(onCpu('transfer', uniform(12, 2), options)).rejects.toBe('enough');
});

test('an abort reaches a slowly watched run before its next move', async () => {
  const controller = new AbortController();
  const rows = [];
  const onStep = ({ row }) => {
    rows.push(row);
    if (row < 0) return;
    controller.abort('enough');
    return new Promise((resolve) => setTimeout(resolve, 40));
  };
  const points = table(16, 1, (i) => i);
  const options = { initialLabels: inTurn(points, 2), signal: controller.signal, onStep };
  await expect(onCpu('transfer', points, options)).rejects.toBe('enough');
  expect(rows).toHaveLength(2);
});

test('a full search takes at most 12 rows', () =>
  expectRefused(
    onCpu('transfer', uniform(13, 1), { k: 2, exhaustive: true }),
    /at most 12 rows, not 13/,
    'too-large',
  ));

test.each([
  [{}, /k is required/],
  [{ k: 4 }, /not 4/],
  [{ k: 2, criterion: 'spread' }, /not "spread"/],
  [{ k: 2, beta: 1 }, /beta belongs to the criterion "concentration"/],
  [{ k: 2, exhaustive: 1 }, /exhaustive .* not 1/],
  [{ k: 2, exhaustive: true, restarts: 2 }, /takes no restarts/],
  [{ k: 2, restarts: 0 }, /restarts .* not 0/],
  [{ criterion: 'concentration', r: 0 }, /r must .* not 0/],
  [{ criterion: 'concentration', s: Number.NaN }, /s must .* not NaN/],
  [{ criterion: 'concentration', alpha: -1 }, /alpha must .* not -1/],
  [{ criterion: 'concentration', alpha: 0, beta: 0 }, /both be 0/],
  ...['cosine', 'correlation', 'haversine'].map((metric) => [
    { k: 2, metric },
    new RegExp(`metric "${metric}"`),
  ]),
])('%j is refused', (options, message) => expectRefused(onCpu('transfer', line(0, 1, 2), options), message));
