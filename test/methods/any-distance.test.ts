import { describe, expect, test } from 'vitest';
import { loadModel, saveModel } from '../../src/index.ts';
import * as reference from '../../src/reference/index.ts';
import peers from '../fixtures/peers.json';
import { expectClose, expectRefused, onBoth, onCpu } from '../support/backends.ts';
import { condense, expectFields } from '../support/centers.ts';
import { blobs } from '../support/data.ts';

describe.each(peers.metrics)('$metric', ({ metric, points, first, single, radius, core, silhouette }) => {
  const labels = points.map((_, row) => row % 3);
  const matrix = condense(points, metric);

  test('agrees with SciPy and scikit-learn', async () => {
    expectClose((await onCpu('distances', points, { metric })).data.subarray(0, points.length), first, 1e-6);
    expectClose((await onBoth('spanningTree', [points, { metric }])).lengths, single, 1e-12);
    expect([...(await onCpu('dbscan', points, { metric, radius, minPoints: 4 })).core]).toEqual(core);
    expectClose([(await onCpu('silhouette', points, labels, { metric })).mean], [silhouette]);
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
      expectFields(await onCpu(name, points, { ...options, metric }), expected, fields);
      expectFields(await onCpu(name, matrix, options), expected, fields);
    },
  );

  test('describes, chooses k, finds neighbours and labels new rows', async () => {
    const central = reference.representatives(points, labels, { metric });
    expect(await onCpu('representatives', points, labels, { metric })).toEqual(central);
    expect(await onCpu('representatives', matrix, labels, {})).toEqual(central);
    const choice = await onCpu('chooseK', points, { metric, max: 4 });
    expectFields(await onCpu('chooseK', matrix, { max: 4 }), choice, ['k', 'scores', 'structured']);
    expectClose(
      [choice.scores[choice.k - 2]],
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

  test.each(['kmeans', 'cluster', 'macqueen', 'minSum'])(
    '%s refuses it, and names a method that works',
    async (name) => {
      await expectRefused(onCpu(name, points, { k: 2, metric }), /needs means.*referenceSets/);
      await expectRefused(onCpu(name, matrix, { k: 2 }), /needs means.*referenceSets/);
    },
  );
});

test('refuses Ward’s linkage, and Manhattan distances that would overflow', async () => {
  await expectRefused(onCpu('linkage', blobs(9, 2, 2), { metric: 'manhattan' }), /"average"/);
  await expectRefused(onCpu('spanningTree', [[1e308], [-1e308]], { metric: 'manhattan' }), /overflow/);
});
