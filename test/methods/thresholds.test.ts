import { describe, expect, test } from 'vitest';
import { cappedLinkage, createContext } from '../../src/index.ts';
import * as reference from '../../src/reference/index.ts';
import { BACKENDS, expectRefused, onBoth, onBothUnlessRoutine, onCpu } from '../support/backends.ts';
import { condense } from '../support/centers.ts';
import { ALL_CASES, blobs, integers, line, mapCells, table, uniform } from '../support/data.ts';

const textbook = { ...reference };

/** Lengths that these shares of the pairs are within, midway between two values so that rounding cannot matter. */
function quantiles(points, metric, shares) {
  const lengths = condense(points, metric).condensed.sort();
  return shares.map((share) => {
    const low = lengths[Math.floor(share * (lengths.length - 1))];
    return (low + (lengths.find((length) => length > low * (1 + 1e-6)) ?? 2 * low)) / 2;
  });
}

async function expectReference(name, input, options, run = onBoth) {
  const result = await run(name, [input, options]);
  expect(result).toMatchObject({ method: name, ...textbook[name](input, options) });
  return result;
}

async function labelsOf(name, points, options) {
  return [...(await expectReference(name, points, options)).labels];
}

describe('densityLinkage', () => {
  const example = line(0, 1, 3, 7, 12, 20, 22);

  test('takes the densest balls first, then links them', async () => {
    expect(await labelsOf('densityLinkage', example, { neighbors: 2 })).toEqual([0, 0, 0, 1, 1, 2, 2]);
    expect(await labelsOf('densityLinkage', example, { neighbors: 2, k: 2 })).toEqual([0, 0, 0, 0, 0, 1, 1]);
    expect(await labelsOf('densityLinkage', example, { neighbors: 2, k: 5 })).toEqual([0, 0, 0, 1, 1, 2, 2]);
  });

  test.each(ALL_CASES)('is the reference’s on %s', async (input, points, metric) => {
    const run = onBothUnlessRoutine(input);
    await expectReference('densityLinkage', points, { metric }, run);
    await expectReference('densityLinkage', points, { metric, neighbors: 1, k: 7 }, run);
    await expectReference('densityLinkage', points, { metric, neighbors: 35 }, run);
  });

  test('takes every other row as neighbours', async () => {
    expect(await labelsOf('densityLinkage', uniform(600, 2), { neighbors: 599 })).toEqual(Array(600).fill(0));
  });
});

describe('cappedLinkage', () => {
  test('passes over a merge that is too wide', async () => {
    const points = line(0, 1, 2.1, 3.3, 4.6);
    expect(await labelsOf('cappedLinkage', points, { maxDiameter: 2.5 })).toEqual([0, 0, 0, 1, 1]);
    expect(await labelsOf('cappedLinkage', points, { maxDiameter: 2.5, k: 4 })).toEqual([0, 0, 1, 2, 3]);
  });

  test('merges along an edge that is not in the spanning tree', async () => {
    // The last two rows are each nearest to the middle one, whose cluster is too wide for them.
    const points = [
      [0, -2.9],
      [0, -1.5],
      [0, 0],
      [-1.2, 1.2],
      [1.2, 1.2],
    ];
    expect(await labelsOf('cappedLinkage', points, { maxDiameter: 3 })).toEqual([0, 0, 0, 1, 1]);
  });

  test('includes the boundary, and gives a tie to the lowest rows', async () => {
    expect(await labelsOf('cappedLinkage', line(0, 1, 2, 3, 4), { maxDiameter: 2 })).toEqual([0, 0, 0, 1, 1]);
    expect(await labelsOf('cappedLinkage', line(7, 5, 7, 5), { maxDiameter: 0 })).toEqual([0, 1, 0, 1]);
    expect(await labelsOf('cappedLinkage', line(7, 5, 5, 7), { maxDiameter: 0, k: 3 })).toEqual([0, 1, 2, 0]);
  });

  test.each(ALL_CASES)('is the reference’s on %s', async (input, points, metric) => {
    const run = onBothUnlessRoutine(input);
    for (const maxDiameter of quantiles(points, metric, [0.03, 0.2, 0.7])) {
      await expectReference('cappedLinkage', points, { metric, maxDiameter }, run);
    }
    await expectReference('cappedLinkage', points, { metric, maxDiameter: Infinity, k: 3 }, run);
  });

  test.each([
    ['many small clusters in the plane', uniform(900, 2), 0.15, undefined],
    ['large clusters in the plane', blobs(1200, 2, 4, 12, 3), 30, undefined],
    ['a grid, with the cap on a tie', integers(900, 2, 40), 13, undefined],
    ['many small clusters in 32 dimensions', blobs(900, 32, 1), 7.5, undefined],
    ['one cluster so large that the backend checks its width', blobs(1100, 32, 1, 0), 1.6, 'cosine'],
  ])('is the reference’s on %s', (_, points, maxDiameter, metric) =>
    expectReference('cappedLinkage', points, { maxDiameter, metric }),
  );

  test('compares far fewer pairs than lie within the cap', async () => {
    const context = await createContext({ backend: 'cpu' });
    const points = uniform(20_000, 2);
    const { sizes } = await cappedLinkage(points, { maxDiameter: 0.7, context });
    // Three in four of the 200,000,000 pairs do.
    expect(context.work.pairs).toBeLessThan(15_000_000);
    expect(sizes.length).toBeGreaterThan(3);
    context.destroy();
  });
});

describe('thresholdClasses', () => {
  test('gives components, or cliques that overlap', async () => {
    const thresholds = [0.5, 1, 2];
    const apart = await expectReference('thresholdClasses', line(0, 1, 2), { thresholds });
    expect(apart.levels).toEqual([[[0], [1], [2]], [[0, 1, 2]], [[0, 1, 2]]]);
    const { levels } = await expectReference('thresholdClasses', line(0, 1, 2), {
      thresholds,
      overlap: true,
    });
    expect(levels.map((level) => level.join(' '))).toEqual(['0 1 2', '0,1 1,2', '0,1,2']);
  });

  test.each(ALL_CASES)('is the reference’s on %s', async (input, points, metric) => {
    const thresholds = [...new Set([0, ...quantiles(points, metric, [0.01, 0.06])])];
    for (const overlap of [false, true]) {
      const { levels } = await expectReference(
        'thresholdClasses',
        points,
        { thresholds, overlap, metric },
        onBothUnlessRoutine(input),
      );
      const given = await onCpu('thresholdClasses', condense(points, metric), { thresholds, overlap });
      expect(given.levels).toEqual(levels);
    }
  });

  test('finds the cliques of dense graphs, and of lengths that are no metric', async () => {
    await expectReference('thresholdClasses', uniform(150, 2), { thresholds: [0.6], overlap: true });
    const input = { condensed: uniform((40 * 39) / 2, 1).flat(), size: 40 };
    await expectReference('thresholdClasses', input, { thresholds: [0.2, 0.5, 0.7], overlap: true });
  });

  test.each([1, 9])('finds pairs across blocks in %i dimensions', async (d) => {
    const points = table(2100, d, (i, c) => (c ? 0 : i));
    const { levels } = await onBoth('thresholdClasses', [points, { thresholds: [2], overlap: true }]);
    expect(levels).toEqual([table(2098, 3, (i, c) => i + c)]);
  });

  test('gives a clique of 2,000 rows', async () => {
    const { levels } = await onCpu('thresholdClasses', uniform(2000, 8), { thresholds: [3], overlap: true });
    expect(levels).toEqual([table(1, 2000, (_, c) => c)]);
  });
});

describe('hard inputs', () => {
  test.each([
    ['shifted', (x) => x + 1.7e9, 1],
    ['huge', (x) => x * 1e20, 1e20],
    ['tiny', (x) => x * 1e-25, 1e-25],
    ['near overflow', (x) => (x - 5.5) * 1.8e307, 1.8e307],
  ])('two pairs, %s', async (_, change, unit) => {
    const points = mapCells(line(0, 1, 10, 11), change);
    const capped = await onBoth('cappedLinkage', [points, { maxDiameter: 2 * unit }]);
    const dense = await onBoth('densityLinkage', [points, { neighbors: 1 }]);
    const { levels } = await onBoth('thresholdClasses', [points, { thresholds: [2 * unit], overlap: true }]);
    expect([capped.labels.join(), dense.labels.join(), levels[0].join(' ')]).toEqual([
      '0,0,1,1',
      '0,0,1,1',
      '0,1 2,3',
    ]);
  });

  test.each([1, 2, 3, 17, 25, 26])('%i rows', async (n) => {
    const points = uniform(n, 3, n);
    await expectReference('densityLinkage', points, {});
    await expectReference('cappedLinkage', points, { maxDiameter: 0.8 });
    await expectReference('thresholdClasses', points, { thresholds: [0.5, Infinity], overlap: true });
  });

  test('452 copies of one row', async () => {
    const points = [...uniform(60, 2), ...table(452, 2, () => 0.5), ...uniform(60, 2, 2)];
    await expectReference('densityLinkage', points, { k: 6 });
    await expectReference('cappedLinkage', points, { maxDiameter: 0.4 });
    await expectReference('thresholdClasses', points, { thresholds: [0, 0.1], overlap: true });
  });

  test('50,000 rows with 100 distinct values', async () => {
    const points = { data: Float64Array.from({ length: 50_000 }, (_, i) => i % 100), dimensions: 1 };
    const dense = await onCpu('densityLinkage', points, {});
    const capped = await onCpu('cappedLinkage', points, { maxDiameter: 9 });
    const { levels } = await onCpu('thresholdClasses', points, { thresholds: [1], overlap: true });
    expect(dense.labels.every((label, i) => label === i % 100)).toBe(true);
    expect(capped.labels.every((label, i) => label === Math.floor((i % 100) / 10))).toBe(true);
    expect(levels[0].map((rows) => rows.length)).toEqual(Array(99).fill(1000));
  });
});

describe.each(BACKENDS)('on %s', (_, call) => {
  const points = line(0, 1, 2);
  test.each([
    ['densityLinkage', { neighbors: 3 }, /neighbors.*3/],
    ['densityLinkage', { neighbors: 0 }, /neighbors.*0/],
    ['densityLinkage', { k: 2.5 }, /k .*2\.5/],
    ['densityLinkage', { neighbours: 2 }, /neighbours/],
    ['cappedLinkage', {}, /maxDiameter is required/],
    ['cappedLinkage', { maxDiameter: -1 }, /maxDiameter.*-1/],
    ['cappedLinkage', { maxDiameter: 1, k: 4 }, /k .*4/],
    ['cappedLinkage', { maxDiameter: 1, metric: 'cosine' }, /row 0/],
    ['thresholdClasses', {}, /thresholds must be an array/],
    ['thresholdClasses', { thresholds: [] }, /thresholds is empty/],
    ['thresholdClasses', { thresholds: [1, -2] }, /thresholds\[1\].*-2/],
    ['thresholdClasses', { thresholds: [2, 1] }, /1 follows 2/],
    ['thresholdClasses', { thresholds: [1], overlap: 'yes' }, /overlap.*yes/],
  ])('%s refuses %j', (name, options, message) => expectRefused(call(name, points, options), message));
});
