import { expect, test } from 'vitest';
import { loadModel, saveModel } from '../../src/index.ts';
import peers from '../fixtures/peers.json';
import { expectClose, expectRefused, onBoth, onCpu } from '../support/backends.ts';
import { copies } from '../support/centers.ts';
import { blobs, mapCells, TIED } from '../support/data.ts';

const { points, initialLabels, fits } = peers.mixtures;

test.each(fits)('$covariance covariances agree with scikit-learn from the same start', async (fit) => {
  const own = await onCpu('gaussianMixture', points, {
    initialLabels,
    covariance: fit.covariance,
    tolerance: 1e-13,
  });
  expect([...own.labels]).toEqual(fit.labels);
  expectClose(own.centers, fit.centers, 1e-4, 1e-4);
  expectClose(own.memberships.subarray(0, 30), fit.memberships, 0, 1e-4);
  expectClose([own.logLikelihood, own.bic], [fit.logLikelihood, fit.bic], 1e-7);
});

test('keeps the covariance of least BIC, alike on both backends', async () => {
  const [best] = fits.toSorted((a, b) => a.bic - b.bic);
  expect((await onCpu('gaussianMixture', points, { initialLabels })).covariance).toBe(best.covariance);
  expect((await onBoth('gaussianMixture', [blobs(200, 3, 4), { k: 4 }])).sizes).toHaveLength(4);
});

test('minds neither the unit, nor a constant column, nor equal rows', async () => {
  const { labels } = await onCpu('gaussianMixture', points, { initialLabels, covariance: 'full' });
  const changed = [1e-120, 1e120].map((unit) => mapCells(points, (value) => value * unit));
  for (const rows of [...changed, points.map((row) => [...row, 7])])
    expect((await onCpu('gaussianMixture', rows, { initialLabels, covariance: 'full' })).labels).toEqual(
      labels,
    );
  const equal = await onCpu('gaussianMixture', TIED['equal rows'], { k: 2 });
  expect([equal.sizes.length, Number.isFinite(equal.bic)]).toEqual([1, true]);
});

test('takes a weight as so many copies', async () => {
  const weights = points.map((_, row) => 1 + (row % 3));
  const weighed = await onCpu('gaussianMixture', points, { initialLabels, weights });
  const copied = await onCpu('gaussianMixture', copies(points, weights), {
    initialLabels: copies(initialLabels, weights),
  });
  expectClose([...weighed.centers, weighed.bic], [...copied.centers, copied.bic], 1e-8);
});

test.each(['diagonal', 'full'])(
  'a model of %s covariances gives the memberships back',
  async (covariance) => {
    const result = await onCpu('gaussianMixture', points, { k: 3, covariance });
    const text = saveModel(result);
    const { labels, memberships } = await onCpu('predict', loadModel(text), points, {});
    expect(labels).toEqual(result.labels);
    expectClose(memberships, result.memberships, 1e-9, 1e-12);
    expect(() => loadModel(text.replace(/"factors": \[[^,]*/, '"factors": [0'))).toThrow(/damaged.*above 0/);
  },
);

test('refuses another metric, and names a method that takes it', async () => {
  await expectRefused(onCpu('gaussianMixture', points, { k: 2, metric: 'cosine' }), /kmeans/);
});
