/** `pca` and `gaussianMixture` against their references. */
import { describe, expect, test } from 'vitest';
import * as reference from '../../src/reference/index.ts';
import peers from '../fixtures/peers.json';
import { expectClose, expectRefused, onBoth, onCpu } from '../support/backends.ts';
import { blobs, mapCells, UNTIED, uniform } from '../support/data.ts';

describe('pca', () => {
  // The reference forms the covariance matrix, where a far outlier's variance rounds the others away.
  test.each(Object.entries(UNTIED).filter(([name]) => !/outlier/.test(name)))('on %s', async (_, points) => {
    const [own, expected] = [await onCpu('pca', points, {}), reference.pca(points)];
    expectClose(own.mean, expected.mean);
    expectClose(own.variances, expected.variances);
    expectClose(own.components, expected.components, 0, 1e-6);
    expectClose(own.data, expected.data, 0, 1e-6 * Math.sqrt(expected.variances[0]));
  });

  test('gives every component, alike on both backends', async () => {
    const points = mapCells(uniform(100, 6), (x, _, c) => x * 3 ** c);
    const [own, expected] = [
      await onBoth('pca', [points, { dimensions: 6 }]),
      reference.pca(points, { dimensions: 6 }),
    ];
    expectClose(own.variances, expected.variances);
    expectClose(own.components, expected.components, 0, 1e-6);
  });

  test.each([
    [{ dimensions: 3 }, /from 1 to 2/],
    [{ metric: 'cosine' }, /Euclidean only/],
  ])('the reference refuses %j', (options, message) =>
    expectRefused(async () => reference.pca([[1, 2]], options), message),
  );
});

describe('gaussianMixture', () => {
  const { points, initialLabels, fits } = peers.mixtures;
  const weights = points.map((_, row) => (row % 7) / 2);

  test.each(fits)('the reference agrees with scikit-learn on $covariance covariances', (fit) => {
    const { labels, bic } = reference.gaussianMixture(points, {
      initialLabels,
      covariance: fit.covariance,
      tolerance: 1e-13,
    });
    expect([...labels]).toEqual(fit.labels);
    expectClose(bic, fit.bic, 1e-7);
  });

  test.each([
    ...fits.map(({ covariance }) => [`${covariance} covariances`, points, { initialLabels, covariance }]),
    ['the defaults', blobs(200, 3, 4, 2), { k: 4 }],
    ['weights', points, { k: 3, weights, seed: 2 }],
    ['light weights', points, { initialLabels, weights: weights.map((weight) => weight / 100) }],
    ['a run cut short', uniform(150, 2), { k: 5, maxIterations: 3 }],
    ['a slow run', uniform(150, 2), { k: 6, covariance: 'tied' }],
    ['a constant column', points.map((row) => [...row, 7]), { k: 3 }],
    ['too few rows for whole matrices', blobs(24, 13, 2), { k: 2 }],
    ...['a line', 'a large offset', 'a huge unit', 'a tiny unit'].map((name) => [
      name,
      UNTIED[name],
      { k: 4 },
    ]),
  ])('gives the reference’s fit with %s', async (_, rows, options) => {
    const [own, expected] = [
      await onCpu('gaussianMixture', rows, options),
      reference.gaussianMixture(rows, options),
    ];
    for (const field of ['labels', 'sizes', 'covariance', 'iterations', 'converged'])
      expect(own[field], field).toEqual(expected[field]);
    for (const field of ['centers', 'proportions', 'logLikelihood', 'bic'])
      expectClose(own[field], expected[field], 1e-6);
    expectClose(own.covariances, expected.covariances, 0, 1e-6 * Math.max(...expected.covariances));
    expectClose(own.memberships, expected.memberships, 0, 1e-6);
  });
});
