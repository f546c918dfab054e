import { expect, test } from 'vitest';
import { SAMPLES } from '../../demo/samples.ts';
import { generate, SHAPES } from '../../demo/shapes.ts';
import { adjustedRand, loadModel, saveModel } from '../../src/index.ts';
import * as reference from '../../src/reference/index.ts';
import { prepare } from '../../src/table/index.ts';
import { expectClose, expectRefused, onBoth, onCpu } from '../support/backends.ts';
import { createRandom, gaussian, line, mapCells, TIED, table, uniform } from '../support/data.ts';

/** Unit Gaussians, `apart` from each other on a square grid. */
function grid(count, each, { columns = 2, apart = 10, seed = 1 } = {}) {
  const random = createRandom(seed);
  const side = Math.ceil(Math.sqrt(count));
  const place = (group) => [group % side, Math.floor(group / side)];
  const points = table(
    count * each,
    columns,
    (row, c) => gaussian(random) + apart * (place(row % count)[c] ?? 0),
  );
  return { points, truth: points.map((_, row) => row % count) };
}

const shape = (name, rows) => ({ data: generate(SHAPES[name], rows), dimensions: 2 });

test.each(Object.keys(SHAPES))('cluster finds the %s, with k and without', async (name) => {
  const { groups } = SHAPES[name];
  const truth = Array.from({ length: 1200 }, (_, row) => row % groups);
  for (const k of [groups, undefined])
    expect(adjustedRand((await onCpu('cluster', shape(name, 1200), { k })).labels, truth)).toBeGreaterThan(
      0.99,
    );
});

test.each([
  ['one Gaussian', grid(1, 1000).points],
  ['one Gaussian in 16 columns', grid(1, 600, { columns: 16 }).points],
  ['uniform noise', uniform(1000, 2)],
  ['whole numbers', grid(1, 1000).points.map((row) => row.map((value) => Math.round(3 * value)))],
])('cluster gives one cluster of %s, and says so', async (_, points) => {
  const { sizes, reason, stability, alternatives } = await onCpu('cluster', points, {});
  expect([sizes.length, reason, [...stability]]).toEqual([
    1,
    expect.stringContaining('Found one cluster'),
    [1],
  ]);
  expect(reason).toContain(`try k = ${alternatives[0].sizes.length}`);
});

test.each([
  [
    [0, 1, 2, 10, 11, 12],
    [3, 3],
  ],
  [
    [0, 1, 2, 10, 11, 12, 20, 21, 22],
    [3, 3, 3],
  ],
  [
    [0, 1, 3, 20, 22, 23, 50, 51, 53, 54, 90, 91],
    [3, 3, 4, 2],
  ],
  [[0, 1, 3, 4, 6, 7, 8, 10], [8]],
])('the few values %j have clusters of %j', async (values, sizes) => {
  expect([...(await onCpu('cluster', line(...values), {})).sizes]).toEqual(sizes);
});

test('cluster labels every row of tiny and tied inputs', async () => {
  for (const points of [line(1), line(1, 2), line(0, 1, 2, 100, 101, 102), ...Object.values(TIED)])
    for (const k of [undefined, Math.min(2, points.length)]) {
      const { labels, sizes } = await onCpu('cluster', points, { k });
      expect([labels.length, Math.min(...labels), Math.min(...sizes) > 0]).toEqual([points.length, 0, true]);
    }
  expect([
    ...(
      await onCpu(
        'cluster',
        Array(20)
          .fill(line(0, 5, 11))
          .flat(),
        {},
      )
    ).sizes,
  ]).toEqual([20, 20, 20]);
  await expectRefused(onCpu('cluster', line(1, 2), { k: 3 }), /k must/);
});

test('cluster agrees on both backends, in ten columns and under a metric, and saves a model', async () => {
  const { points, truth } = grid(4, 55, { columns: 10 });
  expect(adjustedRand((await onBoth('cluster', [points, {}])).labels, truth)).toBe(1);
  const places = grid(3, 40, { apart: 20 }).points;
  const result = await onCpu('cluster', places, { metric: 'haversine' });
  expect([...result.sizes]).toEqual([40, 40, 40]);
  const model = loadModel(saveModel(result, { points: places }));
  expect((await onCpu('predict', model, places, {})).labels).toEqual(result.labels);
});

test('the few rows whose gaps were filled make no cluster', async () => {
  const { points } = await prepare(SAMPLES.customers.text(20_000));
  expect((await onCpu('cluster', points, {})).sizes).toHaveLength(4);
});

test('cluster labels the rows beyond its sample', async () => {
  const { labels } = await onCpu('cluster', shape('moons', 14_000), {});
  expect(
    adjustedRand(
      labels,
      labels.map((_, row) => row % 2),
    ),
  ).toBe(1);
});

test('repeated rows make no clusters under cluster, or under hdbscan with distinct', async () => {
  const { points } = grid(3, 200);
  const repeated = [...points, ...Array(4).fill(points.slice(0, 30)).flat()];
  const counts = [
    ['cluster', {}],
    ['hdbscan', { distinct: true }],
    ['hdbscan', {}],
  ].map(async ([name, options]) => (await onCpu(name, repeated, options)).sizes.length);
  const [found, distinct, plain] = await Promise.all(counts);
  expect([found, distinct, plain > 20]).toEqual([3, 3, true]);
});

const draw = createRandom(11);
const normal = () => gaussian(draw);
const rowsOf = (count, row) => Array.from({ length: count }, (_, i) => row(i));
const three = grid(3, 120).points;

test.each([
  [
    'a pile of equal rows beside two groups',
    rowsOf(450, (i) => (i % 3 ? [20 + 9 * (i % 3) + normal(), 30 + normal()] : [0, 0])),
    3,
  ],
  [
    '40 places, each repeated',
    rowsOf(800, (i) => [100 * (i % 40) + ((i % 40) % 7), 37 * ((i % 40) % 3) + Math.sqrt(i % 40)]),
    40,
  ],
  [
    'two kinds of yes-or-no answers',
    rowsOf(600, (i) => rowsOf(7, () => Number(draw() < (i % 2 ? 0.92 : 0.08)))),
    2,
  ],
  ['three groups and a random flag', three.map(([x, y]) => [x / 5, y / 5, 2 * Number(draw() < 0.5)]), 3],
  [
    'three long, parallel Gaussians',
    rowsOf(360, (i) => {
      const [along, across] = [6 * normal(), 2.4 * (i % 3) + 0.35 * normal()];
      return [along + across, along - across];
    }),
    3,
  ],
  ['two groups along one column', rowsOf(800, (i) => [6 * (i % 2) + normal()]), 2],
])('cluster finds %s, with k and without', async (_, points, count) => {
  for (const k of [count, undefined]) {
    const { labels, sizes } = await onCpu('cluster', points, { k });
    expect(sizes).toHaveLength(count);
    expect(
      adjustedRand(
        labels,
        points.map((_, row) => row % count),
      ),
    ).toBeGreaterThan(0.95);
    const byValue = new Map(points.map((row, at) => [row.join(), labels[at]]));
    expect(points.map((row) => byValue.get(row.join()))).toEqual([...labels]);
  }
});

test('one far row neither splits the rest nor takes one of the k clusters', async () => {
  expect((await onCpu('cluster', [...grid(1, 300).points, [4e3, 0]], {})).sizes).toHaveLength(1);
  const { labels } = await onCpu('cluster', [...three, [1e6, 1e6]], { k: 3 });
  expect([...labels.subarray(0, -1)]).toEqual(three.map((_, row) => row % 3));
});

test('cluster says how stable each cluster is, and takes an alternative in one step', async () => {
  const pairs = mapCells(grid(4, 60, { apart: 7 }).points, (x, _, c) => (c ? x : x + 12 * Number(x > 3.5)));
  const best = await onCpu('cluster', pairs, {});
  expect(Math.min(...best.stability)).toBeGreaterThan(0.95);
  const [coarser, finer] = best.alternatives.map(({ sizes }) => sizes.length);
  expect([coarser < 4, best.sizes.length, finer > 4]).toEqual([true, 4, true]);
  for (const [at, { labels, sizes, method }] of best.alternatives.entries())
    expect(await onCpu('cluster', pairs, { alternative: at + 1 })).toMatchObject({ labels, sizes, method });
  await expectRefused(onCpu('cluster', pairs, { alternative: 9 }), /alternative must be at most/);
  const forced = await onCpu('cluster', grid(1, 300, { columns: 6 }).points, { k: 5 });
  expect(Math.min(...forced.stability)).toBeLessThan(0.7);
});

test('cluster keeps what its winner knows, and its model gives the run’s labels', async () => {
  const slanted = rowsOf(300, (i) => {
    const along = 8 * normal();
    return [along, along + 3 * (i % 2) + 0.4 * normal()];
  });
  const rings = Array.from({ length: 300 }, (_, row) => [
    ...shape('rings', 300).data.subarray(2 * row, 2 * row + 2),
  ]);
  const rules = [];
  for (const points of [three, slanted, rings]) {
    const result = await onCpu('cluster', points, {});
    const first = points.filter((_, row) => result.labels[row] === 0);
    expectClose(
      result.centers.subarray(0, 2),
      [0, 1].map((c) => first.reduce((sum, row) => sum + row[c], 0) / first.length),
      0,
      0.02,
    );
    const model = loadModel(saveModel(result, { points }));
    const predicted = await onCpu('predict', model, points, {});
    expect([predicted.labels, predicted.memberships]).toEqual([result.labels, result.memberships]);
    rules.push(model.rule);
  }
  expect(rules.slice(1)).toEqual(['mixture', 'nearest-row']);
});

test('cluster takes every metric, and given distances', async () => {
  const baskets = table(150, 45, (row, c) => Number(draw() < (c % 3 === row % 3 ? 0.7 : 0.03)));
  const truth = baskets.map((_, row) => row % 3);
  for (const metric of ['manhattan', 'hamming', 'jaccard', 'cosine']) {
    const { labels, centers } = await onCpu('cluster', baskets, { metric });
    expect([[...labels], Boolean(centers)]).toEqual([truth, metric === 'cosine']);
  }
  const matrixOf = (points) => ({
    size: points.length,
    condensed: reference.distances(points).data.filter((_, at) => at % points.length > at / points.length),
  });
  expect([...(await onCpu('cluster', matrixOf(three.slice(0, 150)), {})).labels]).toEqual(truth);
  expect((await onCpu('cluster', matrixOf(grid(1, 150).points), {})).sizes).toHaveLength(1);
  expect([...(await onCpu('cluster', { size: 3, condensed: [1, 9, 8] }, { k: 2 })).labels]).toEqual([
    0, 0, 1,
  ]);
});

test.each([1e-150, 1e150])('cluster does not mind a unit of %d', async (unit) => {
  const points = mapCells(three.slice(0, 150), (x) => x * unit);
  expect([...(await onCpu('cluster', points, {})).labels]).toEqual(points.map((_, row) => row % 3));
});

test('chooseK goes past its range, sees no structure in a Gaussian, and is not paid for outliers', async () => {
  expect(await onCpu('chooseK', grid(15, 30, { apart: 14 }).points, {})).toMatchObject({
    k: 15,
    structured: true,
  });
  expect((await onCpu('chooseK', grid(1, 500).points, {})).structured).toBe(false);
  const strays = [...grid(3, 300).points, [900, 900], [901, 900]];
  expect((await onCpu('chooseK', strays, {})).k).toBe(4);
});

test.each([1, 2, 25])("the default 'concentration' finds %i blobs", async (count) => {
  const { sizes } = await onCpu('transfer', grid(count, Math.ceil(500 / count)).points, {
    criterion: 'concentration',
    restarts: 2,
  });
  expect(sizes).toHaveLength(count);
});

test('macqueen keeps the two moons that it starts from', async () => {
  expect((await onCpu('macqueen', shape('moons', 600), { k: 2 })).sizes).toHaveLength(2);
});

test('forelTree finds a radius for noisy rings of 60,000 rows', async () => {
  const random = createRandom(7);
  const points = Array.from({ length: 60_000 }, (_, row) => {
    const angle = 2 * Math.PI * random();
    return [Math.cos(angle), Math.sin(angle)].map(
      (value) => value / (1 + (row % 2)) + 0.08 * gaussian(random),
    );
  });
  const { labels } = await onCpu('forelTree', points, { k: 2 });
  expect(
    adjustedRand(
      labels,
      labels.map((_, row) => row % 2),
    ),
  ).toBeGreaterThan(0.98);
});
