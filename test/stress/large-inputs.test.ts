import { describe, expect, test } from 'vitest';
import { cutDendrogram, linkage, toHierarchy } from '../../src/index.ts';
import { BACKENDS, expectRefused, onCpu } from '../support/backends.ts';
import { condense } from '../support/centers.ts';
import { blobs, createRandom, gaussian, table, uniform } from '../support/data.ts';
import { expectMerges, onEach, radial } from '../support/merges.ts';

describe('linkage of more clusters than cached rows', () => {
  test.each([
    ['noise', uniform(3000, 24), { method: 'average' }],
    ['noise', uniform(3000, 24), { method: 'complete' }],
    ['one growing cluster', radial(1500), { method: 'average' }],
    ['blobs', blobs(2200, 12, 3, 3), { method: 'power', exponent: -1 }],
  ])('the merges on %s are those of the matrix', async (_, points, options) => {
    expectMerges(await onEach(points, options), await linkage(condense(points), options), options);
  });
});

describe.each(BACKENDS)('linkage on %s', (_, call) => {
  test.each(['ward', 'single'])('%s builds, cuts and nests i(i+1)/2 for 100,000 values', async (method) => {
    const dendrogram = await call(
      'linkage',
      table(100_000, 1, (i) => (i * (i + 1)) / 2),
      { method },
    );
    const { labels, sizes } = cutDendrogram(dendrogram, { k: 7 });
    expect(sizes).toHaveLength(7);
    expect(labels.every((label, i) => i === 0 || label >= labels[i - 1])).toBe(true);
    expect(new Set(dendrogram.order).size).toBe(100_000);
    expect(toHierarchy(dendrogram).size).toBe(100_000);
  });
});

test.each([
  ['pairs', uniform(20_000, 2), 2, /pairs.* 5000000 /],
  // Each point is far from its opposite only, which makes 2^d cliques of d rows.
  ['cliques', table(40, 20, (i, c) => (i >> 1 === c ? (-1) ** i : 0)), 1.5, / cliques.* 1000000;/],
  ['listed rows', table(4000, 20, (i, c) => ((i % 40) >> 1 === c ? (-1) ** i : 0)), 1.5, /rows.* 20000000;/],
])('thresholdClasses refuses too many %s', (_, points, threshold, message) =>
  expectRefused(
    onCpu('thresholdClasses', points, { thresholds: [threshold], overlap: true }),
    message,
    'too-large',
  ),
);

test.each([
  ['one blob', 1, 0, 1e3],
  ['tight blobs that lie farther apart than it does', 8, 5e3, 2e3],
])('a far group of 20 rows among a million is found beside %s', async (_, groups, apart, far) => {
  const random = createRandom(3);
  const data = new Float32Array(2e6).map(
    (_, at) => gaussian(random) + (at % 2 ? 0 : apart * ((at >> 1) % groups)),
  );
  for (let row = 0; row < 20; row++) data[2 * (49_999 * row + 7) + 1] += far;
  for (let row = 0; row < 20; row++) data[2 * (49_999 * row + 7)] = gaussian(random);
  for (const seed of [0, 1]) {
    const { labels, sizes } = await onCpu('kmeans', { data, dimensions: 2 }, { k: groups + 1, seed });
    expect(sizes[labels[7]]).toBe(20);
  }
});
