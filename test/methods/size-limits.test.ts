import { expect, test } from 'vitest';
import { limitedAssignment } from '../../src/reference/index.ts';
import { expectClose, expectRefused, onBoth, onCpu } from '../support/backends.ts';
import { blobs, createRandom, FORM, integers, line, uniform } from '../support/data.ts';

test('each assignment is as cheap as the reference’s, on blobs, ties and noise', async () => {
  const random = createRandom(1);
  for (let seed = 0; seed < 60; seed++) {
    const rows = 6 + Math.floor((seed % 10 === 0 ? 200 : 50) * random());
    const [k, width] = [1 + (seed % 6), 1 + (seed % 4)];
    const points = [
      blobs(rows, width, 3, 50, seed),
      integers(rows, width, 3, seed),
      uniform(rows, width, seed),
    ][seed % 3];
    const least = Math.max(1, Math.floor((rows / k) * Math.min(1, 2 * random())));
    const most = Math.ceil((rows / k) * Math.max(1, 2 * random()));
    const steps = [];
    const { sizes } = await onCpu('kmeans', points, {
      k,
      minClusterSize: least,
      maxClusterSize: most,
      restarts: 2,
      seed,
      onStep: (step) => steps.push(step),
    });
    expect([sizes.length, Math.min(...sizes) >= least, Math.max(...sizes) <= most]).toEqual([k, true, true]);
    for (const { centers, objective } of steps) {
      const costs = points.map((point) =>
        Array.from({ length: k }, (_, j) =>
          point.reduce((sum, x, c) => sum + (x - centers[j * width + c]) ** 2, 0),
        ),
      );
      const cheapest = limitedAssignment(costs, least, most).reduce((sum, j, row) => sum + costs[row][j], 0);
      expectClose([objective], [cheapest], 1e-9, 1e-12);
    }
  }
});

test('limits that do not bind change nothing, under any metric, unit or backend', async () => {
  const points = blobs(90, 3, 3, 40);
  for (const metric of [undefined, 'cosine', { quadratic: FORM }]) {
    const free = await onCpu('kmeans', points, { k: 3, metric });
    expect((await onCpu('kmeans', points, { k: 3, metric, maxClusterSize: 90 })).labels).toEqual(free.labels);
  }
  const { labels } = await onBoth('kmeans', [points, { k: 4, maxClusterSize: 23, restarts: 2 }]);
  for (const unit of [2 ** -400, 2 ** 400]) {
    const scaled = points.map((row) => row.map((value) => value * unit));
    expect((await onCpu('kmeans', scaled, { k: 4, maxClusterSize: 23, restarts: 2 })).labels).toEqual(labels);
  }
});

test('limits on weight are met, and not called best', async () => {
  const random = createRandom(2);
  for (const [rows, k] of [
    [24, 4],
    [400, 7],
  ]) {
    const weights = Array.from({ length: rows }, () => Math.floor(40 * random() ** 2));
    const share = weights.reduce((sum, weight) => sum + weight) / k;
    const options = { k, weights, minClusterSize: 0.96 * share, maxClusterSize: 1.03 * share };
    const { labels, optimal } = await onCpu('kmeans', blobs(rows, 2, 3), options);
    const loads = Array.from({ length: k }, (_, j) =>
      weights.reduce((sum, weight, row) => sum + (labels[row] === j ? weight : 0), 0),
    );
    expect([
      optimal,
      Math.min(...loads) >= options.minClusterSize,
      Math.max(...loads) <= options.maxClusterSize,
    ]).toEqual([false, true, true]);
  }
});

test.each([
  [{ maxClusterSize: 2 }, /2 x 2 = 4, and there are 5 rows/],
  [{ minClusterSize: 3 }, /2 x 3 = 6, and there are 5 rows/],
  [{ minClusterSize: 4, maxClusterSize: 3 }, /above maxClusterSize/],
  [{ maxClusterSize: 3.5 }, /whole number/],
  [{ maxClusterSize: 3, update: 'jancey' }, /do not go with limits/],
  [{ maxClusterSize: 8, weights: [1, 1, 9, 1, 1] }, /row 2 alone weighs 9/],
  [{ maxClusterSize: 5, weights: [2, 2, 2, 2, 2] }, /no way was found/],
])('refuses %o', async (options, message) => {
  await expectRefused(onCpu('kmeans', line(0, 1, 2, 3, 4), { k: 2, ...options }), message);
});
