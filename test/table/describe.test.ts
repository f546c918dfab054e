import { polygonArea, polygonContains } from 'd3-polygon';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { createRandom } from '../../src/base/random.ts';
import { isEarlierSummary } from '../../src/cli/results/earlier.ts';
import { outlineOf } from '../../src/table/describe/globe.ts';
import { describe, prepare } from '../../src/table/index.ts';
import { readTable } from '../../src/table/read.ts';

const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const point = (coordinates, properties = {}) => ({
  type: 'Feature',
  properties,
  geometry: { type: 'Point', coordinates },
});
const csvBytes = (records) => Buffer.from(`${Papa.unparse(records, { newline: '\n' })}\n`);

async function isOurs(description, records) {
  const summary = csvBytes([{ cluster: 0, size: 1, central_rows: 1, description }]);
  return isEarlierSummary(summary, await readTable(csvBytes(records)));
}

/** Also checks that a clone gives the same, and that the command would know each description as its own. */
async function descriptionsOf(records, labelOf, options = {}) {
  const prepared = await prepare(records, options);
  const result = { labels: records.map((_, row) => labelOf(row)) };
  const clusters = describe(prepared, result);
  expect(describe(structuredClone(prepared), result)).toEqual(clusters);
  for (const { description } of clusters) expect(await isOurs(description, records), description).toBe(true);
  return clusters.map(({ description }) => description);
}

const MEMBERS = times(20, (at) => ({
  senior: Number(at < 10),
  plan: at < 8 ? 'Gold' : 'Basic',
  owner: Number(at > 0 && at < 14 ? at > 9 : 1),
}));

test('flags and categories are in words', async () => {
  expect(await descriptionsOf(MEMBERS, (row) => Number(row >= 10), { categories: true })).toEqual([
    'all are senior; only 10% are owner; plan is mostly Gold (80%)',
    'none are senior; all are owner; plan is always Basic',
  ]);
});

test("a flag's own verb is used, and a name stays on one line", async () => {
  const records = times(20, (at) => ({
    has_car: Number(at < 10),
    isActive: Number(at > 9),
    'net\npay': at * at,
  }));
  const [first] = await descriptionsOf(records, (row) => Number(row >= 10));
  expect(first).toBe('all have car; none are Active; low net pay (29)');
});

test('nothing is claimed of rows that have no value', async () => {
  const records = times(20, (at) => ({
    x: at * at,
    plan: at === 0 ? null : at < 10 ? 'Gold' : 'Basic',
    smoker: at < 2 ? 1 : at < 10 ? null : 0,
  }));
  const [first] = await descriptionsOf(records, (row) => Number(row >= 10), { categories: true });
  expect(first).toBe('plan is always Gold where known; low x (29)');
});

test('a cluster of every row is not called average', async () => {
  expect(await descriptionsOf(MEMBERS, () => 0)).toEqual(['all rows']);
});

test('a stray row does not make places a flat plane', async () => {
  const text = `name,lat,lon\n${times(4, (at) => `s${at},${40 + at},${-100 - at * at}\n`).join('')}`;
  const prepared = await prepare(`${text}Total,166,-414\n`);
  expect([prepared.metric, prepared.rows.length]).toEqual(['haversine', 4]);
  expect(describe(prepared, { labels: [0, 0, 0, 0] })[0].outline.type).toBe('Polygon');
  await expect(prepare(`${text}s4,41,-1005\n`)).rejects.toThrow(/line 6 has .* not on the globe/);
  expect((await prepare(`${text}s4,415,-100\n`, { metric: 'euclidean' })).rows.length).toBe(5);
  expect((await prepare('lat,lon\n5200,800\n5300,900\n')).metric).toBe('euclidean');
});

test('the whole result of prepare is not taken for its recipe', async () => {
  const recipe = await prepare(MEMBERS);
  await expect(prepare(MEMBERS, { recipe })).rejects.toThrow(/whole result of prepare/);
});

test('clusters that stand out alike are told apart by what differs between them', async () => {
  const records = times(40, (at) => {
    const level = at < 8 ? 9 : 2 + (at % 2);
    return { a: level, b: level, c: level, side: at % 8 < 4 ? 'left' : 'right' };
  });
  const [left, right] = await descriptionsOf(records, (row) => Math.min(2, row >> 2), { categories: true });
  expect(left).toBe('high a (9.0); high b (9.0); high c (9.0); side is always left');
  expect(right).toBe('high a (9.0); high b (9.0); high c (9.0); side is always right');
});

test('rings differ in their spread, and equal clusters in their numbers', async () => {
  const rings = times(16, (at) => ({
    x: (at < 8 ? 1 : 5) * [1, 0, -1, 0][at % 4],
    y: (at < 8 ? 1 : 4) * [0, 1, 0, -1][at % 4],
  }));
  const [inner, outer] = await descriptionsOf(rings, (row) => row >> 3);
  expect([inner, outer]).toEqual(['average x (0.00 ± 0.71)', 'average x (0.0 ± 3.5)']);
  expect(await descriptionsOf(rings, (row) => (row >> 2) % 2)).toEqual([
    'close to the average (cluster 0)',
    'close to the average (cluster 1)',
  ]);
});

test('many clusters all differ without their numbers', async () => {
  const random = createRandom(1);
  const records = times(300, (at) => ({
    a: (at % 10) + random(),
    b: (Math.floor(at / 10) % 10) + random(),
    c: random(),
  }));
  const descriptions = await descriptionsOf(records, (row) => row % 100);
  expect(new Set(descriptions).size).toBe(100);
  expect(descriptions.join()).not.toContain('(cluster');
});

test.each([
  [
    'a region',
    (at) => ({ id: `x${at}`, state: at < 4 ? 'AK' : at < 7 ? 'TX' : 'OK' }),
    ['state is always AK; @0', 'state is mostly TX (75%); @1'],
  ],
  [
    'the end of an address',
    (at) => ({ place: `${at} km N of Town, ${at < 4 ? 'Fiji' : 'Chile'}` }),
    ['place is always Fiji; @0', 'place is always Chile; @1'],
  ],
  [
    'no value that just one of their rows has',
    (at) => ({ city: ['Ayr', 'Ely', 'Rye', 'Diss', 'Ayr', 'Bude', 'Bude', 'Bude'][at] }),
    ['@0; includes “Ely”', 'city is mostly Bude (75%); @1'],
  ],
  [
    'the central row',
    (at) => ({ id: `station-00${at}`, name: `St ${'ABCDEFGH'[at]}` }),
    ['@0; includes “St B”', '@1; includes “St F”'],
  ],
])('places are named by %s', async (_, cellsOf, expected) => {
  const records = times(8, (at) => ({
    lat: at < 4 ? 60 : 30,
    lon: [0, 2, 3, 3][at % 4] + (at < 4 ? 179 : 10),
    ...cellsOf(at),
  }));
  const positions = ['around 60.00, −179.00', 'around 30.00, 12.00'];
  expect(await descriptionsOf(records, (row) => row >> 2)).toEqual(
    expected.map((text) => text.replace(/@(\d)/, (_, at) => positions[at])),
  );
});

test('places a few metres apart get more decimals, and a lone one is a point', async () => {
  const prepared = await prepare([point([5, 50]), point([5.0001, 50]), point([9, 9])]);
  expect(describe(prepared, { labels: [0, 2, -1] })).toEqual([
    { size: 1, description: 'around 50.0000, 5.0000', outline: { type: 'Point', coordinates: [5, 50] } },
    { size: 0, description: 'no rows' },
    { size: 1, description: 'around 50.0000, 5.0001', outline: { type: 'Point', coordinates: [5.0001, 50] } },
  ]);
});

test('outlines about the 180th meridian are closed, anticlockwise, in range, and hold their places', () => {
  const random = createRandom(2);
  const whole = (count) => Math.floor(count * random());
  for (let trial = 0; trial < 500; trial++) {
    const places = times(1 + whole(6), () => [[177, 179, 180, -180, -179, -178][whole(6)], whole(4)]);
    const { type, coordinates } = outlineOf(places);
    const parts = type.startsWith('Multi') ? coordinates : [coordinates];
    for (const part of parts) {
      const longitudes = [part].flat(3).filter((_, at) => at % 2 === 0);
      expect(Math.max(...longitudes.map(Math.abs))).toBeLessThanOrEqual(180);
      expect(Math.max(...longitudes) - Math.min(...longitudes)).toBeLessThanOrEqual(3);
      if (type.endsWith('LineString')) expect(new Set(part.map(String)).size).toBe(2);
    }
    if (!type.endsWith('Polygon')) continue;
    for (const [ring] of parts) {
      expect(ring.at(-1)).toEqual(ring[0]);
      // d3's y axis points down, so its area of an anticlockwise ring is negative.
      expect(polygonArea(ring)).toBeLessThan(0);
    }
    const near = ([x, y]) => times(720, (turn) => [x + Math.cos(turn) / 1e3, y + Math.sin(turn) / 1e3]);
    for (const place of places.filter(([x]) => Math.abs(x) < 180))
      expect(near(place).some((each) => parts.some(([ring]) => polygonContains(ring, each)))).toBe(true);
  }
});

test.each([
  ['plan: Gold (80%); high senior (1.00)', true],
  ['around 1.00, 2.00; plan: Gold (100%)', true],
  ['all are senior, so call them', false],
  ['plan is always Gold or so', false],
  ['all are senior; call them', false],
])('an earlier summary may say "%s": %s', async (description, known) => {
  expect(await isOurs(description, MEMBERS)).toBe(known);
});

test('describe names what is wrong with its input', async () => {
  const prepared = await prepare('x,y\n1,2\n3,5\n');
  for (const [given, result, message] of [
    [prepared.points, { labels: [0, 0] }, /whole result of prepare/],
    [undefined, { labels: [0, 0] }, /whole result of prepare, not undefined/],
    [prepared, Promise.resolve(), /a promise; await it first/],
    [prepared, [0, 0], /which has labels, not an array/],
    [prepared, { merges: [] }, /cutDendrogram/],
    [prepared, { labels: [0] }, /1 labels for 2 rows/],
    [prepared, { labels: [0, 0.5] }, /row 1 is 0.5/],
  ])
    expect(() => describe(given, result)).toThrow(message);
});

test('prepare reads a text as its bytes, and GeoJSON objects as their file', async () => {
  const text = '\uFEFFgröße;città\r\n1,5;2\r\n3,5;7\r\n';
  expect(await prepare(text)).toEqual(await prepare(Buffer.from(text)));
  expect((await prepare(text, { encoding: 'latin1' })).columns).toEqual(['größe', 'città']);

  const features = [point([10, 50], { sales: 3 }), { ...point([]), geometry: null }, point([11, 51], null)];
  const collection = { type: 'FeatureCollection', features };
  for (const input of [collection, features, JSON.stringify(collection)]) {
    const { points, rows } = await prepare(input);
    expect([[...points.data], points.metric, [...rows]]).toEqual([[50, 10, 51, 11], 'haversine', [0, 2]]);
  }
  expect([...(await prepare(features[0])).points.data]).toEqual([50, 10]);
  const crs = { type: 'name', properties: { name: 'EPSG:27700' } };
  expect((await prepare({ ...collection, crs })).metric).toBe('euclidean');
});

test.each([
  ['data/shops.csv', /not a path or URL, and "data\/shops.csv"/],
  ['https://example.com/shops.geojson', /not a path or URL/],
  ['', /no rows/],
  ['x,y\n', /no rows/],
  [{ x: 1 }, /single record in an array/],
  [[point([37, -122]), point([38, -121])], /longitude first/],
  [new Blob(['x\n1']), /of the class Blob/],
  [{ type: 'Point', coordinates: [1, 2] }, /a bare Point/],
  [{ type: 'FeatureCollection' }, /features must be an array/],
  [{ type: 'FeatureCollection', features: [] }, /no rows/],
  [[point([1, 2]), 7], /feature 1 is 7/],
  [[point([1, 2]), { ...point([]), geometry: { type: 'Polygon' } }], /feature 1 has the geometry "Polygon"/],
  [[point([1, 2]), point([1, 'north'])], /index 1, column "latitude"/],
])('prepare refuses %o', (input, message) => expect(prepare(input)).rejects.toThrow(message));
