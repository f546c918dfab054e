import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { cutDendrogram, loadModel, saveModel } from '../../src/index.ts';
import { expectRefused, onBoth, onCpu } from '../support/backends.ts';
import { typicalLength } from '../support/centers.ts';
import { blobs, line, METRICS, UNTIED } from '../support/data.ts';

const labelsOf = async (model, points, options = {}) => [
  ...(await onCpu('predict', model, points, options)).labels,
];

function refusal(message) {
  return expect.objectContaining({ code: 'invalid-input', message: expect.stringMatching(message) });
}

const CASES = [
  ...['a large offset', 'a tiny unit', 'a huge unit'].map((name) => [name, UNTIED[name], undefined]),
  ...METRICS,
];

test.each(CASES)('a model labels points as its result does, on %s', async (_, all, metric) => {
  const points = all.slice(0, 120);
  const radius = typicalLength(points, metric);
  const results = [
    await onCpu('kmeans', points, { k: 4, metric, restarts: 1 }),
    await onCpu('forel', points, { radius, metric }),
    await onCpu('forelTree', points, { k: 3, metric }),
    await onCpu('dbscan', points, { radius: radius / 2, metric }),
    await onCpu('hdbscan', points, { metric }),
    cutDendrogram(await onCpu('linkage', points, { metric }), { k: 4 }),
  ];
  for (const result of results) {
    const expected = await labelsOf(result, all, { points });
    expect(expected.slice(0, 120), result.method).toEqual([...result.labels]);
    const [whole, bare] = [saveModel(result, { points }), saveModel(result)];
    expect(await labelsOf(loadModel(whole), all), result.method).toEqual(expected);
    expect(await labelsOf(loadModel(bare), all, { points }), result.method).toEqual(expected);
    for (const text of [whole, bare]) expect(saveModel(loadModel(text))).toBe(text);
  }
});

test('centres come back bit for bit, and no labels or rows go with them', async () => {
  const points = blobs(2000, 2, 3);
  const result = await onCpu('kmeans', points, { k: 3, restarts: 1 });
  const text = saveModel(result, { points });
  expect(loadModel(text).centers).toEqual(result.centers);
  expect(text.length).toBeLessThan(400);
});

test('an infinite radius, and a run of nothing but noise, survive', async () => {
  const points = line(0, 1, 10);
  const reload = async (method, options) =>
    loadModel(saveModel(await onCpu(method, points, options), { points }));
  expect(await labelsOf(await reload('forel', { radius: Infinity }), line(1e300))).toEqual([0]);
  expect(await labelsOf(await reload('dbscan', { radius: Infinity, minPoints: 2 }), line(1e9))).toEqual([0]);
  expect(await labelsOf(await reload('dbscan', { radius: 1 }), points)).toEqual([-1, -1, -1]);
  expect(await labelsOf(await reload('hdbscan', {}), points)).toEqual([-1, -1, -1]);
});

test('byRows labels by the nearest row, and keeps the centres', async () => {
  const points = line(0, 4, 6, 7);
  const result = { method: 'kmeans', labels: [0, 0, 1, 1], sizes: [2, 2], centers: [2, 6.5] };
  const model = loadModel(saveModel(result, { points, byRows: true }));
  expect([await labelsOf(result, line(4.5)), await labelsOf(model, line(4.5))]).toEqual([[1], [0]]);
  expect([...model.centers]).toEqual([2, 6.5]);
});

test('what cannot be saved or applied is refused', async () => {
  const points = line(0, 1, 10, 11);
  const [cut, tree] = [await onCpu('treeCut', points, { k: 2 }), await onCpu('linkage', points, {})];
  expect(() => saveModel(tree)).toThrow(refusal(/result of a clustering/));
  expect(() => saveModel(cut, { point: points })).toThrow(refusal(/no option "point"/));
  expect(() => saveModel(cut, { points: line(0) })).toThrow(refusal(/4 labels for 1 rows/));
  expect(() => saveModel(cut, { points, columns: ['a', 'b'] })).toThrow(refusal(/columns has 2/));
  expect(() => saveModel(cut, { scaling: [{ offset: 0, unit: 0 }] })).toThrow(refusal(/unit above 0/));
  await expectRefused(onCpu('predict', loadModel(saveModel(cut)), points, {}), /needs \{ points \}/);
  await expectRefused(onCpu('predict', loadModel(saveModel(cut, { points })), [[1, 2]], {}), /2 columns/);
  for (const text of ['null', '[]', '{"version":1}'])
    expect(() => loadModel(text)).toThrow(refusal(/not a forel/));
  expect(() => loadModel({})).toThrow(refusal(/takes a model's text/));
});

/** Files of each format version. They must never be made again: later releases have to open these very ones. */
describe.each([
  [
    'v1-nearest-center',
    [
      [2, 1000],
      [2, 8000],
      [9, 9000],
    ],
    [0, 1, 1],
  ],
  [
    'v1-first-sphere',
    [
      [0, 179.9],
      [0, -179.5],
      [50, 10],
      [-40, 0],
    ],
    [0, 0, 1, -1],
  ],
  ['v1-nearest-core', line(-1, 2.5, 6, 12, 50), [-1, 0, -1, 1, -1]],
  [
    'v1-nearest-row',
    [
      [9, 0],
      [1, 2],
      [-5, 0],
    ],
    [0, 1, 0],
  ],
  [
    'v1-nearest-row-without-rows',
    [
      [5, 1],
      [1, 7],
    ],
    [0, 1],
    {
      points: [
        [1, 0],
        [9, 1],
        [0, 1],
        [1, 9],
      ],
    },
  ],
  [
    'v2-hdbscan',
    [
      [1, 1, 0],
      [900, 0, 1],
      [1e12, 0, 1],
    ],
    [0, 1, -1],
  ],
  [
    'v3-codes',
    [
      [1, 0],
      [5, 1],
    ],
    [0, 1],
  ],
  ['v2-mixture', line(0, 5, 9, -30), [0, 1, 1, 1]],
])('the saved model %s', (name, points, labels, options = {}) => {
  const text = readFileSync(new URL(`../fixtures/models/${name}.json`, import.meta.url), 'utf8');
  const saved = JSON.parse(text);
  const expectDamaged = (changes, message) =>
    expect(() => loadModel(JSON.stringify({ ...saved, ...changes })), JSON.stringify(changes)).toThrow(
      refusal(message),
    );

  test('opens, and labels new points', async () => {
    expect([...(await onBoth('predict', [loadModel(text), points, options])).labels]).toEqual(labels);
  });

  test('is refused when cut short, or from a newer release', () => {
    for (let end = 0; end < text.length; end += 7)
      expect(() => loadModel(text.slice(0, end))).toThrow(refusal(/not valid JSON/));
    expectDamaged({ version: 4, rule: 'a later rule' }, /version 4.*newer.*upgrade/);
  });

  test('is refused when a field is missing, mistyped or of the wrong length', () => {
    for (const [field, value] of Object.entries(saved)) {
      for (const wrong of [undefined, true, {}, -1]) expectDamaged({ [field]: wrong }, new RegExp(field));
      if (!Array.isArray(value)) continue;
      for (const wrong of [value.slice(1), [...value, value[0]], [null, ...value.slice(1)]])
        expectDamaged({ [field]: wrong }, /damaged/);
    }
  });
});
