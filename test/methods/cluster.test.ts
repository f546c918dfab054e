import { expect, test } from 'vitest';
import { generate, SHAPES } from '../../demo/shapes.ts';
import { adjustedRand, loadModel, saveModel } from '../../src/index.ts';
import { expectRefused, onBoth, onCpu } from '../support/backends.ts';
import { createRandom, gaussian, line, TIED, table, uniform } from '../support/data.ts';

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
  const { sizes, reason } = await onCpu('cluster', points, {});
  expect([sizes.length, reason]).toEqual([1, expect.stringContaining('Found one cluster')]);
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

test('cluster agrees on both backends, through a map and under a metric, and saves a model', async () => {
  const { points, truth } = grid(4, 55, { columns: 10 });
  expect(adjustedRand((await onBoth('cluster', [points, {}])).labels, truth)).toBe(1);
  const places = grid(3, 40, { apart: 20 }).points;
  const result = await onCpu('cluster', places, { metric: 'haversine' });
  expect([...result.sizes]).toEqual([40, 40, 40]);
  const model = loadModel(saveModel(result, { points: places }));
  expect((await onCpu('predict', model, places, {})).labels).toEqual(result.labels);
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
