import { describe, expect, test } from 'vitest';
import { loadModel, saveModel } from '../../src/index.ts';
import * as reference from '../../src/reference/index.ts';
import peers from '../fixtures/peers.json';
import { BACKENDS, expectClose, expectRefused, onBoth, onCpu } from '../support/backends.ts';
import { condense, expectFields } from '../support/centers.ts';
import { blobs, integers, mapCells, table, uniform } from '../support/data.ts';

describe.each(peers.metrics)('$metric', ({ metric, points, first, single, radius, core, silhouette }) => {
  const labels = points.map((_, row) => row % 3);
  const matrix = condense(points, metric);

  test('agrees with SciPy and scikit-learn', async () => {
    for (const [, on] of BACKENDS)
      expectClose((await on('distances', points, { metric })).data.subarray(0, points.length), first, 1e-6);
    expectClose((await onBoth('spanningTree', [points, { metric }])).lengths, single, 1e-12);
    expect([...(await onCpu('dbscan', points, { metric, radius, minPoints: 4 })).core]).toEqual(core);
    expectClose((await onCpu('silhouette', matrix, labels, {})).mean, silhouette);
    // Kernels' sums over all pairs are promised to 1e-5, under every metric.
    for (const [, on] of BACKENDS)
      expectClose((await on('silhouette', points, labels, { metric })).mean, silhouette, 0, 1e-5);
  });

  test.each([
    ['spanningTree', {}, ['from', 'to', 'lengths']],
    ['treeCut', { k: 3, criterion: 'longest' }, ['labels']],
    ['dbscan', { radius, minPoints: 3 }, ['labels', 'core']],
    ['dbscan', { radius, minPoints: 3, weights: labels }, ['labels', 'core']],
    ['hdbscan', { minClusterSize: 3 }, ['labels']],
    ['hdbscan', { minClusterSize: 2, assignNoise: true, distinct: true }, ['labels']],
    ['linkage', { method: 'complete' }, ['merges']],
    ['thresholdClasses', { thresholds: [radius], overlap: true }, ['levels']],
  ])(
    '%s %o gives the reference’s answer, from the rows and from their matrix',
    async (name, options, fields) => {
      const expected = { ...reference }[name](points, { ...options, metric });
      expectFields(await onBoth(name, [points, { ...options, metric }]), expected, fields);
      expectFields(await onCpu(name, matrix, options), expected, fields);
    },
  );

  test('describes, chooses k, finds neighbours and labels new rows', async () => {
    const central = reference.representatives(points, labels, { metric });
    expect(await onCpu('representatives', points, labels, { metric })).toEqual(central);
    expect(await onCpu('representatives', matrix, labels, {})).toEqual(central);
    const choice = await onCpu('chooseK', points, { metric, max: 4 });
    const given = await onCpu('chooseK', matrix, { max: 4 });
    expectFields(given, choice, ['k', 'structured']);
    expectClose(choice.scores, given.scores, 0, 1e-5);
    expectClose(
      [given.scores[choice.k - 2]],
      [reference.silhouette(points, choice.result.labels, { metric }).mean],
    );
    expectFields(
      await onCpu('nearestNeighbors', points, { metric }),
      reference.nearestNeighbors(points, { metric }),
      ['indices', 'lengths'],
    );
    const others = points.map((row) => row.toReversed());
    const model = loadModel(saveModel(choice.result, { points }));
    expectFields(
      await onCpu('predict', model, others, {}),
      reference.predict(choice.result, others, { points }),
      ['labels', 'lengths'],
    );
  });

  test.each(['kmeans', 'pca', 'macqueen', 'minSum'])(
    '%s refuses it, and names a method that works',
    async (name) => {
      await expectRefused(
        onCpu(name, points, { ...(name !== 'pca' && { k: 2 }), metric }),
        /needs means.*referenceSets/,
      );
      await expectRefused(onCpu(name, matrix, name === 'pca' ? {} : { k: 2 }), /needs means.*referenceSets/);
    },
  );
});

test('refuses Ward’s linkage, and Manhattan distances that would overflow', async () => {
  await expectRefused(onCpu('linkage', blobs(9, 2, 2), { metric: 'manhattan' }), /"average"/);
  await expectRefused(onCpu('spanningTree', [[1e308], [-1e308]], { metric: 'manhattan' }), /overflow/);
});

describe.each([
  ['manhattan', 'blobs far from zero', mapCells(blobs(260, 37, 5, 2), (x) => x + 1e6)],
  ['manhattan', 'groups too tight for float32', blobs(200, 3, 3, 1e9)],
  ['manhattan', 'a fill value', [...uniform(150, 4), [1e37, 0, 0, 0]]],
  ['hamming', 'values that float32 would round to one', mapCells(integers(260, 9, 3), (x) => 1 + x * 1e-12)],
  // Each row ties with more rows than the longest list of candidates holds.
  ['hamming', 'masses of ties', table(530, 24, (row) => row)],
  ['hamming', 'wide one-hot rows', table(70, 530, (row, c) => Number(7 * row === c))],
  ['jaccard', 'sparse baskets, some empty', mapCells(integers(260, 100, 40), (x) => Number(x === 0))],
  ['jaccard', 'fingerprints', integers(150, 1100, 2)],
])('%s with %s', (metric, _, points) => {
  const matrix = condense(points, metric);

  test('finds the matrix’s tree and neighbours on both backends', async () => {
    const tree = await onBoth('spanningTree', [points, { metric }]);
    expectFields(tree, reference.spanningTree(points, { metric }), ['from', 'to', 'lengths']);
    expectFields(await onCpu('spanningTree', matrix, {}), tree, ['from', 'to', 'lengths']);
    const lists = await onBoth('nearestNeighbors', [points, { metric, count: 7 }]);
    expectFields(await onCpu('nearestNeighbors', matrix, { count: 7 }), lists, ['indices', 'lengths']);
    const to = { metric, count: 3, to: points.slice(20) };
    const some = points.slice(0, 30);
    expectFields(await onBoth('nearestNeighbors', [some, to]), reference.nearestNeighbors(some, to), [
      'indices',
      'lengths',
    ]);
  });

  test.each(['average', 'complete'])('merges alike on both backends under %s linkage', async (method) => {
    const rows = points.slice(-150);
    const { merges } = await onBoth('linkage', [rows, { metric, method }], ['merges']);
    const last = (await onCpu('linkage', condense(rows, metric), { method })).merges.at(-2);
    // Averages of counts tie exactly, and rounding may then pick another of the equal merges.
    if (method === 'complete' || metric === 'manhattan') expectClose(merges.at(-2), last, 1e-5);
  });
});

test.each(['manhattan', 'hamming', 'jaccard'])(
  'umap keeps groups apart under %s, from rows or their matrix',
  async (metric) => {
    const points = mapCells(integers(150, 60, 10), (x, row, c) => Number(c % 3 === row % 3 ? x < 8 : x < 1));
    const map = await onBoth('umap', [points, { metric }]);
    expect((await onCpu('umap', condense(points, metric), {})).data).toEqual(map.data);
    const { indices } = await onCpu('nearestNeighbors', map, { count: 1 });
    expect(indices.every((other, row) => other % 3 === row % 3)).toBe(true);
  },
);
