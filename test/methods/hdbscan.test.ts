import { describe, expect, test } from 'vitest';
import { perform } from '../../src/backend/call.ts';
import { shuffle } from '../../src/base/random.ts';
import { RowIndex } from '../../src/exact/row-index.ts';
import { coreDistances } from '../../src/exact/settle/core-distances.ts';
import { reachabilityTree } from '../../src/methods/density/reachability-tree.ts';
import { gatherSites } from '../../src/methods/density/sites.ts';
import * as reference from '../../src/reference/index.ts';
import { readSpace } from '../../src/space/space.ts';
import peers from '../fixtures/peers.json';
import {
  BACKENDS,
  expectClose,
  expectRefused,
  onBoth,
  onBothUnlessRoutine,
  onCpu,
} from '../support/backends.ts';
import { ALL_CASES, blobs, createRandom, integers, line, mapCells, table, uniform } from '../support/data.ts';
import { renumbered, scikitCases, TWO_HEAPS, TWO_HEAPS_LABELS } from '../support/density.ts';

async function expectTextbook(points, options, run = onBoth) {
  const result = await run('hdbscan', [points, options]);
  const expected = reference.hdbscan(points, options);
  expect([result.labels, result.sizes]).toEqual([expected.labels, expected.sizes]);
  expectClose(result.probabilities, expected.probabilities);
  return result;
}

async function coresOf(points, minPoints) {
  const { cores } = await perform({}, 0, async (call) => {
    const sites = await gatherSites(RowIndex.of(points, 'euclidean'), call);
    const found = await coreDistances(sites.space, sites.index, sites.masses, minPoints, call);
    return { cores: Array.from(sites.positions, (p) => found.cores[p]) };
  });
  return cores;
}

describe('core distances', () => {
  test('count the point itself', async () => {
    expect(await coresOf(line(0, 1, 2, 10, 11, 12), 3)).toEqual([2, 1, 2, 2, 1, 2]);
  });
  test('hold over several batches of lists', async () => {
    const cores = await coresOf(
      table(3000, 1, (i) => i),
      801,
    );
    expect(cores).toEqual(cores.map((_, i) => Math.max(400, 800 - i, i - 2199)));
  });
});

/** Prim's lengths under mutual reachability, rising. Every least tree has the same. */
function primLengths(space, minPoints) {
  const lengths = table(space.size, space.size, (i, j) => space.length(i, j));
  const cores = lengths.map((all) => Float64Array.from(all).sort()[minPoints - 1]);
  const outside = new Map(cores.map((_, row) => [row, Infinity]));
  const taken = [];
  for (let last = 0; outside.delete(last) && outside.size > 0; taken.push(outside.get(last))) {
    const from = last;
    for (const [row, best] of outside) {
      outside.set(row, Math.min(best, Math.max(lengths[from][row], cores[from], cores[row])));
      if (last === from || outside.get(row) < outside.get(last)) last = row;
    }
  }
  return Float64Array.from(taken).sort();
}

test.each(ALL_CASES)('the tree is a least one on %s', async (_, points, metric) => {
  const space = readSpace(points, metric);
  for (const minPoints of [2, 7, Math.min(66, space.size)]) {
    const { lengths } = await perform({}, 0, (call) =>
      reachabilityTree(new RowIndex(space), minPoints, call),
    );
    expect(lengths).toEqual(primLengths(space, minPoints));
  }
});

describe('both backends give the textbook’s clusters', () => {
  test.each(ALL_CASES)('on %s', async (input, points, metric) => {
    const run = onBothUnlessRoutine(input);
    await expectTextbook(points, { metric }, run);
    await expectTextbook(points, { minClusterSize: 3, minPoints: 12, metric }, run);
  });
  test.each([1, 4, 5, 9, 17, 256, 257])('on %i points', (n) =>
    expectTextbook(uniform(n, 2, n), { minClusterSize: 2, minPoints: 1 + (n % 3) }),
  );
  test.each([
    [2, 8],
    [2, 70],
    [16, 8],
    [16, 70],
  ])('on many blobs in %i dimensions with minPoints %i', (d, minPoints) =>
    expectTextbook(blobs(700, d, 8, 24 / d, d), { minClusterSize: 10, minPoints }),
  );
  test.each([1, 3, 9])('on repeated integers with minPoints %i', (minPoints) =>
    expectTextbook(
      mapCells(blobs(400, 2, 5, 4), (x) => Math.round(2 * x)),
      { minPoints },
    ),
  );
  test('on a grid too fine for float32', () =>
    expectTextbook(
      mapCells(integers(400, 2, 25), (x, i) => x + (i % 2) * 2 ** 40),
      {},
    ));
});

test.each(scikitCases('hdbscan'))('scikit-learn agrees on %s', async (_, points, expected) => {
  const { labels, probabilities } = await expectTextbook(points, expected.options);
  expect(labels).toEqual(renumbered(expected.labels));
  if (expected.probabilities) expectClose(probabilities, expected.probabilities, 0, 1e-8);
});

test.each([
  ['blobs', blobs(3000, 2, 12)],
  ['integers', integers(3000, 2, 70)],
])('the order of the rows does not matter on %s', async (_, points) => {
  const order = [...shuffle(Int32Array.from(points.keys()), createRandom(1))];
  const reorder = (values) => order.map((row) => values[row]);
  const first = await onCpu('hdbscan', points, {});
  const second = await onBoth('hdbscan', [reorder(points), {}]);
  expect(first.sizes.length).toBeGreaterThan(5);
  expect(second.labels).toEqual(renumbered(reorder(first.labels)));
  expect([...second.probabilities]).toEqual(reorder(first.probabilities));
});

describe.each(BACKENDS)('on %s', (_, call) => {
  test('equal rows give no NaN', async () => {
    const { labels, probabilities } = await call('hdbscan', TWO_HEAPS, {});
    expect([...labels]).toEqual(TWO_HEAPS_LABELS);
    expect([...probabilities]).toEqual([...Array(20).fill(1), 0]);
  });

  test('452 equal rows among others', async () => {
    const points = [...table(452, 2, () => 50), ...blobs(60, 2, 1, 0)];
    const { sizes, probabilities } = await call('hdbscan', points, { minClusterSize: 40 });
    expect([...sizes]).toEqual([452, 60]);
    expect(probabilities.every((p) => p > 0 && p <= 1)).toBe(true);
  });

  test.each([{ minClusterSize: 5 }, { minClusterSize: 2, minPoints: 5 }])(
    '4 points are noise at %o',
    async (options) => {
      const { labels, sizes, probabilities } = await call('hdbscan', line(0, 1, 10, 11), options);
      expect([[...labels], [...sizes], [...probabilities]]).toEqual([[-1, -1, -1, -1], [], [0, 0, 0, 0]]);
    },
  );

  test('a point midway between two clusters joins neither', async () => {
    const { labels } = await call('hdbscan', line(0, 1, 5, 9, 10), { minClusterSize: 2 });
    expect([...labels]).toEqual([0, 0, -1, 1, 1]);
  });

  test.each([
    [1.7e9, 1],
    [0, 1e20],
    [0, 1e-25],
    [0, 1e-310],
  ])('shifted by %f and scaled by %f', async (shift, scale) => {
    const points = mapCells(line(0, 1, 10, 11), (x) => x * scale + shift);
    expect([...(await call('hdbscan', points, { minClusterSize: 2 })).labels]).toEqual([0, 0, 1, 1]);
  });

  test('lengths that overflow are refused', async () => {
    const points = line(-1e308, -9e307, 9e307, 1e308);
    await expectRefused(call('hdbscan', points, { minClusterSize: 2 }), /rows \d and \d overflows/);
    await expectRefused(call('hdbscan', points, { minClusterSize: 2, minPoints: 3 }), /row 0 overflows/);
  });
});

test('a chain of 100,000 merges needs no deep stack', async () => {
  const { sizes, labels } = await onCpu(
    'hdbscan',
    table(100_000, 1, (i) => (i * (i + 1)) / 2),
    {},
  );
  expect([sizes.length, labels.length]).toEqual([0, 100_000]);
});

test.each([
  [{ minClusterSize: 1 }, /minClusterSize .* at least 2, not 1/],
  [{ selection: 'eom' }, /selection must be one of "mass", "leaf", not "eom"/],
  [{ minPoints: 0 }, /minPoints .* not 0/],
  [{ weights: [1, 1] }, /no option "weights"/],
])('refuses %o', (options, message) => expectRefused(onCpu('hdbscan', line(0, 1), options), message));

test.each(peers.hdbscan)(
  '%#: a single cluster agrees with scikit-learn',
  async ({ points, options, labels }) => {
    expect((await onCpu('hdbscan', points, options)).labels).toEqual(renumbered(labels));
  },
);

test.each([
  { mergeDistance: 0.8 },
  { mergeDistance: 1e9 },
  { allowSingleCluster: true, minClusterSize: 50 },
  { allowSingleCluster: true, mergeDistance: 1e9 },
  { selection: 'leaf' },
  { selection: 'leaf', mergeDistance: 0.8 },
  { selection: 'leaf', allowSingleCluster: true, minClusterSize: 70 },
  { assignNoise: true },
  { distinct: true },
])('%o gives the labels and outlier scores of the reference', async (given) => {
  const points = [...blobs(120, 2, 4, 5), ...Array(5).fill([30, 30])];
  const options = { minClusterSize: 3, ...given };
  const [own, expected] = [await onCpu('hdbscan', points, options), reference.hdbscan(points, options)];
  expect(own.labels).toEqual(expected.labels);
  for (const field of ['probabilities', 'outlierScores', 'reaches'])
    expectClose(own[field], expected[field], 1e-9, 1e-12);
});

describe('hot spots', () => {
  const options = { minClusterSize: 30, selection: 'leaf', metric: 'haversine' };
  const scattered = mapCells(uniform(45, 2), (x) => 40 + x / 10);
  const heap = (count, place) => table(count, 2, (_, c) => place[c]);

  test('the leaves part two spots that excess of mass keeps together', async () => {
    const spot = (at) => table(30, 1, (i) => at + i / 10);
    const points = [...spot(0), ...spot(5), ...spot(500)];
    const sizesBy = async (selection) => [
      ...(await expectTextbook(points, { minClusterSize: 20, selection })).sizes,
    ];
    expect([await sizesBy('mass'), await sizesBy('leaf')]).toEqual([
      [60, 30],
      [30, 30, 30],
    ]);
  });

  test('each address with many events is one', async () => {
    const points = [...heap(40, [40.02, 40.02]), ...heap(35, [40.0201, 40.02]), ...scattered];
    const { labels } = await expectTextbook(points, options);
    expect([...labels.subarray(0, 75)]).toEqual([...Array(40).fill(0), ...Array(35).fill(1)]);
  });

  test('so is the only such address', async () => {
    const { labels } = await expectTextbook([...heap(40, [40.02, 40.02]), ...scattered], options);
    expect([...labels]).toEqual([...Array(40).fill(0), ...Array(45).fill(-1)]);
  });
});
