import { describe, expect, test } from 'vitest';
import * as reference from '../../src/reference/index.ts';
import { BACKENDS, expectClose, expectRefused, onBoth, onCpu } from '../support/backends.ts';
import { typicalLength } from '../support/centers.ts';
import { ALL_CASES, blobs, integers, line } from '../support/data.ts';

describe.each(ALL_CASES)('on %s', (_, all, metric) => {
  const points = all.filter((_, row) => row % 7 < 4);
  const others = all.filter((_, row) => row % 7 >= 4);

  /** The run's own points keep their labels, and new ones get the reference's. */
  async function expectRule(result, options = {}) {
    const { labels, lengths } = await onBoth('predict', [result, [...points, ...others], options]);
    const expected = reference.predict(result, others, options);
    expect(labels.slice(0, points.length)).toEqual(result.labels);
    expect(labels.slice(points.length)).toEqual(expected.labels);
    expectClose(lengths.slice(points.length), expected.lengths, 1e-6);
  }

  test('centres give the nearest', async () => expectRule(await onCpu('kmeans', points, { k: 5, metric })));
  test('spheres give the first that holds a point', async () =>
    expectRule(await onCpu('forel', points, { radius: typicalLength(points, metric), metric })));
  test('other results give the nearest row’s label', async () =>
    expectRule(await onCpu('minSum', points, { k: 4, metric }), { points }));
  test('HDBSCAN gives it within the cluster’s reach', async () => {
    const result = await onCpu('hdbscan', points, { metric });
    expectClose(result.reaches, reference.hdbscan(points, { metric }).reaches);
    await expectRule(result, { points });
  });
});

test('k-means keeps its own points’ labels where ties depend on the numbering', async () => {
  for (let seed = 0; seed < 200; seed++) {
    const points = integers(9, 1 + (seed % 2), 6, seed);
    const result = await onCpu('kmeans', points, { k: 3, restarts: 1, seed });
    expect((await onCpu('predict', result, points, {})).labels).toEqual(result.labels);
    expect([...new Set(result.labels)]).toEqual([...result.sizes.keys()]);
  }
});

describe.each(BACKENDS)('on %s', (_, call) => {
  const predict = async (result, points, options = {}) => [
    ...(await call('predict', result, points, options)).labels,
  ];

  test('a tie goes to the lowest centre', async () => {
    const result = await call('kmeans', line(0, 10), { init: line(10, 0) });
    expect(await predict(result, line(5, 5 - 1e-12, -1e9))).toEqual([0, 1, 1]);
  });

  test('the first sphere wins over a nearer one, and a point in none is noise', async () => {
    const result = await call('forel', line(0, 3), { radius: 2 });
    expect(await predict(result, line(1.9, 2, 2 + 1e-12, 5, 5.1))).toEqual([0, 0, 1, 1, -1]);
  });

  test('two stages use their spheres, or the rows when given', async () => {
    const points = blobs(120, 2, 3);
    const result = await call('forelTree', points, { k: 3, radius: 1 });
    const queries = [...points, [1e3, 1e3]];
    expect(await predict(result, queries)).toEqual([...result.labels, -1]);
    for (const options of [{}, { points }]) {
      const { labels } = reference.predict(result, queries, options);
      expect(await predict(result, queries, options)).toEqual([...labels]);
    }
  });

  test('under HDBSCAN a point far from every cluster is noise', async () => {
    const points = line(0, 1, 2, 100, 101, 102);
    const result = await call('hdbscan', points, { minClusterSize: 3 });
    expect(await call('predict', result, line(3, 50, 1e6), { points })).toMatchObject({
      labels: Int32Array.of(0, -1, -1),
      lengths: Float64Array.of(1, 48, 1e6 - 102),
    });
  });

  test('a result that went through JSON serves', async () => {
    const result = await call('forel', line(0, 1, 10, 11), { radius: 2 });
    const text = JSON.stringify(result, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value));
    expect(await predict(JSON.parse(text), line(12, 2))).toEqual([1, 0]);
  });
});

test('what cannot be predicted is refused', async () => {
  const points = line(0, 1, 10, 11);
  const [centred, bare] = [await onCpu('kmeans', points, { k: 2 }), await onCpu('treeCut', points, { k: 2 })];
  await expectRefused(onCpu('predict', centred, [[1, 2]], {}), /2 columns, but the centres have 1/);
  await expectRefused(onCpu('predict', centred, line(Number.NaN), {}), /newPoints row 0, column 0/);
  await expectRefused(onCpu('predict', bare, points, {}), /needs \{ points \}/);
  await expectRefused(onCpu('predict', bare, points, { points: line(0) }), /4 labels for 1 rows/);
  await expectRefused(onCpu('predict', undefined, points, {}), /result of a clustering/);
});
