import { afterAll, expect, test } from 'vitest';
import { neededOptions } from '../../bench/every-method.ts';
import * as forel from '../../src/index.ts';
import { METHODS } from '../../src/methods/catalog/methods.ts';
import * as reference from '../../src/reference/index.ts';
import { prepare } from '../../src/table/index.ts';

// One group lies across the 180th meridian, where a flat plane cuts it in two.
const rows = Array.from({ length: 18 }, (_, at) => [
  10 + at / 7 + (at % 4),
  [179 + at / 20, -179 - at / 23, 20 + at / 3][at % 3],
]);
const points = structuredClone((await prepare(rows.map(([lat, lon]) => ({ lat, lon })))).points);
const labels = rows.map((_, at) => Number(at % 3 === 2));
const context = await forel.createContext({ backend: 'cpu' });
afterAll(() => context.destroy());

const [k, radius] = [2, 2e6];
const ON_THE_GLOBE = {
  ...Object.fromEntries(
    METHODS.filter(({ metrics }) => metrics.includes('haversine')).map((entry) => [
      entry.name,
      neededOptions(entry, k, radius),
    ]),
  ),
  chooseK: { max: 3 },
  forelTree: { k: 1, radius },
  leiden: { neighbors: 4 },
  representatives: {},
  silhouette: {},
  umap: { neighbors: 4 },
};

function callsOf(name) {
  const lead = name === 'representatives' || name === 'silhouette' ? [labels] : [];
  const [method, plain] = [{ ...forel }[name], { ...reference }[name]];
  const ours = (input, options) => method(input, ...lead, { ...options, context });
  const textbook = async (input, options) => plain(input, ...lead, options);
  return plain && name !== 'pca' ? [ours, textbook] : [ours];
}

test.each(Object.entries(ON_THE_GLOBE))(
  '%s takes the metric of its points, unless it is given one',
  async (name, own) => {
    for (const call of callsOf(name)) {
      expect(await call(points, own)).toEqual(await call(rows, { ...own, metric: 'haversine' }));
      expect(await call(points, { ...own, metric: 'euclidean' })).toEqual(await call(rows, own));
    }
  },
);

test.each(['gaussianMixture', 'isodata', 'macqueen', 'transfer'])('%s refuses places', async (name) => {
  for (const call of callsOf(name)) await expect(call(points, { k })).rejects.toThrow('"haversine"');
});

test.each(['distances', 'nearestNeighbors'])('%s takes the metric of `to` for plain rows', async (name) => {
  for (const call of callsOf(name))
    expect(await call([[10, 180]], { to: points })).toEqual(
      await call([[10, 180]], { to: rows, metric: 'haversine' }),
    );
});

test('predict follows the metric that the result took from its points', async () => {
  const result = await forel.kmeans(points, { k, context });
  expect([...(await forel.predict(result, [[10, -170]], { context })).labels]).toEqual([0]);
});
