// Data that float32, or a short list, cannot part. The benchmark shows the time; here the answers and the work count.
import { describe, expect, test } from 'vitest';
import { perform } from '../../src/backend/call.ts';
import { Progress } from '../../src/base/progress.ts';
import { frameNeighborhoods } from '../../src/exact/filter/gaps.ts';
import { RowIndex } from '../../src/exact/row-index.ts';
import * as forel from '../../src/index.ts';
import * as reference from '../../src/reference/index.ts';
import { readSpace } from '../../src/space/space.ts';
import { expectClose, onBoth } from '../support/backends.ts';
import { inPage } from '../support/browser.ts';
import { blobs, createRandom, integers, mapCells, table, uniform } from '../support/data.ts';

const filled = (points, step, value) =>
  mapCells(points, (x, i, c) => (c === 0 && i % step === 7 ? value : x));
const bursts = (rows, round) =>
  mapCells(uniform(rows, 2), (x, i, c) => (c ? 10 * x : round(1.7e12 + 2.6e9 * (i % 4) + 5 * x)));

const GAPPED = {
  'one fill value': (rows) => filled(blobs(rows, 2, 4), rows, 9.97e36),
  'many fill values': (rows) => filled(blobs(rows, 2, 4), 9, -1e300),
  'fill values in wide rows': (rows) => filled(blobs(rows, 12, 4, 1), 9, 9.97e36),
  bursts: (rows) => bursts(rows, Number),
  'bursts of whole milliseconds': (rows) => bursts(rows, Math.floor),
};

describe.each(Object.entries(GAPPED))('with %s', (_, make) => {
  const points = make(400);
  const radius = points[0].length > 2 ? 3.5 : 0.7;

  test('gaps are closed', async () => {
    const { quantizer } = await frameNeighborhoods(readSpace(points, undefined), Progress.start(), radius);
    expect(quantizer.horizon).toBeLessThan(2 ** 40);
  });

  test.each([
    ['spanningTree', {}, ['from', 'to']],
    ['hdbscan', {}, ['labels']],
    ['dbscan', { radius }, ['labels', 'core']],
    ['forel', { radius: 2 * radius }, ['labels']],
    ['densityLinkage', { k: 5 }, ['labels']],
  ])('%s is the reference’s', async (name, options, fields) => {
    const [result, expected] = [
      await onBoth(name, [points, options]),
      { ...reference }[name](points, options),
    ];
    for (const field of fields) expect(result[field]).toEqual(expected[field]);
  });

  test('the tree measures few pairs on the host', async () => {
    const space = readSpace(make(4000), undefined);
    const { length } = space.geometry;
    let measured = 0;
    space.geometry.length = (...ends) => {
      measured++;
      return length(...ends);
    };
    await perform({}, 0, (call) => new RowIndex(space).spanningTree(call));
    expect(measured).toBeLessThan(10 * space.size);
  });
});

test('ordinary rows, and columns in very different units, keep their gaps', async () => {
  for (const points of [blobs(400, 2, 4), mapCells(uniform(400, 3), (x, _, c) => x * 1e9 ** c)]) {
    const { quantizer } = await frameNeighborhoods(readSpace(points, undefined), Progress.start());
    expect(quantizer.horizon).toBe(2 ** 63);
  }
});

describe('masses of ties', () => {
  const random = createRandom(2);
  const ones = (rows, columns, count) =>
    table(rows, count, () => Math.floor(columns * random())).map((set) =>
      Array.from({ length: columns }, (_, c) => Number(set.includes(c))),
    );

  test.each([
    ['one-hot rows', ones(200, 100, 1)],
    ['rows of three ones', ones(150, 60, 3)],
  ])('Ward on %s measures each pair once, and the lowest rows go first', async (_, points) => {
    const context = await forel.createContext({ backend: 'cpu' });
    const { merges } = await forel.linkage(points, { context });
    expect(context.work.pairs).toBe(0);
    expect((await onBoth('linkage', [points, {}])).merges).toEqual(merges);
    // Scaled past the range of the matrix, the same rows go by lists, which keep whole ties exact too.
    const listed = await forel.linkage(
      mapCells(points, (x) => x * 2 ** 400),
      { context },
    );
    expect(context.work.pairs).toBeGreaterThan(0);
    expect(listed.merges.map((value, at) => (at % 4 === 2 ? value / 2 ** 400 : value))).toEqual(merges);
  });

  test('average linkage under cosine gives the merges of its own matrix of lengths', async () => {
    const points = ones(150, 200, 3);
    const space = readSpace(points, 'cosine');
    const condensed = points.flatMap((_, i) => points.slice(i + 1).map((_, j) => space.length(i, i + 1 + j)));
    const { merges } = await onBoth('linkage', [points, { method: 'average', metric: 'cosine' }]);
    expectClose(merges, (await forel.linkage({ condensed, size: 150 }, { method: 'average' })).merges);
  });
});

test.each([
  ['without ties, Ward’s lists stay on the device', blobs(600, 12, 5, 2), true],
  ['at a tie, Ward begins again from the host’s lists', integers(600, 12, 4), false],
])('%s', async (_, points, resident) => {
  const bytesRead = await inPage(async (forel, points) => {
    const context = await forel.createContext({ device: forel.device });
    await forel.linkage(points, { context });
    context.destroy();
    return context.work.bytesRead;
  }, points);
  // The host's first lists alone take 16 slots of 8 bytes a row, and all of them twice that.
  expect(bytesRead < 256 * points.length).toBe(resident);
  await onBoth('linkage', [points, {}]);
});

test('float32 points are not widened, unless their metric rewrites them', () => {
  const points = { data: Float32Array.of(1, 2, 3, 4), dimensions: 2 };
  expect(readSpace(points, undefined).rows.values).toBeInstanceOf(Float32Array);
  expect(readSpace([Uint8Array.of(1, 2)], undefined).rows.values).toBeInstanceOf(Float32Array);
  expect(readSpace([Int32Array.of(1, 2)], undefined).rows.values).toBeInstanceOf(Float64Array);
  expect(readSpace(points, 'cosine').rows.values).toBeInstanceOf(Float64Array);
});

test.each([
  ['ordinary', 1, 0],
  ['shifted', 1, 3e4],
  ['huge', 1e30, 0],
  ['partly subnormal', 1e-38, 0],
])('%s float32 points give what the same values give in float64', async (_, unit, shift) => {
  const data = Float32Array.from(blobs(150, 5, 4, 2).flat(), (x, at) => (at % 11 ? x * unit + shift : shift));
  const weights = Array.from({ length: 150 }, (_, row) => 0.3 * (row % 4));
  for (const [name, options] of [
    ['kmeans', { k: 5, restarts: 1, update: 'jancey' }],
    ['kmeans', { k: 3, restarts: 1, weights }],
    ['isodata', { k: 6 }],
    ['macqueen', { k: 4 }],
    ['forel', { radius: 3 * unit }],
    ['linkage', {}],
  ]) {
    const wide = await { ...forel }[name]({ data: new Float64Array(data), dimensions: 5 }, options);
    expect(await onBoth(name, [{ data, dimensions: 5 }, options])).toEqual(wide);
  }
});
