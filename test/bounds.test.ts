import { describe, expect, test } from 'vitest';
import * as reference from '../src/reference/index.ts';
import { onBoth } from './support/backends.ts';
import { inPageModule } from './support/browser.ts';
import { blobs, createRandom, gaussian, METRICS, mapCells, table, uniform } from './support/data.ts';
import { chordErrors, meanErrors } from './support/kernel-errors.ts';

const SIDES = [
  ['cpu', (measure, ...args) => measure('cpu', ...args)],
  ['webgpu', (measure, ...args) => inPageModule('kernel-errors.ts', measure.name, 'webgpu', ...args)],
];

// Each input needs one part of the bound, so setting that part to zero fails its test.
describe.each(SIDES)('on %s', (_, call) => {
  test.each([
    ['relative', 'long sums from the centre', table(40, 300, (i, c) => (i % 3 ? 0 : Math.sin(i * c)))],
    ['slack', 'close points far from the centre', blobs(60, 2, 3, 1e4)],
    ['floor', 'squares that underflow', [...mapCells(uniform(40, 2), (x) => x * 1e-36), [1, 1]]],
  ])('the bound on a chord holds, and needs its %s part, for %s', async (part, _, points) => {
    const broken = await call(chordErrors, points);
    expect(broken.whole).toBe(0);
    expect(broken[part]).toBeGreaterThan(0);
  });

  test.each([1, Infinity, 2, -3, 0.07, 0.01, 0])('the bound on a mean holds at r = %d', async (exponent) => {
    for (const [, points, metric] of [['', blobs(200, 5, 3), 'euclidean'], ...METRICS]) {
      const { worst, bound } = await call(meanErrors, points, metric, exponent);
      expect(worst).toBeGreaterThan(1e-9);
      expect(worst).toBeLessThan(Math.min(bound, 1e-5));
    }
  });

  test('the bound on a mean holds for angles whose squares float32 may flush to zero', async () => {
    const points = table(200, 2, (i, c) => (c === 0 ? 1 : i * 2e-21));
    const { worst, bound } = await call(meanErrors, points, 'cosine', 1);
    expect(worst).toBeLessThan(bound);
  });
});

// Gaps of 1e-9, which float64 sees and float32 does not: without its bound, each method gets these wrong.
describe.each([2, 12])('near ties in %i dimensions', (d) => {
  const random = createRandom(d);
  const nudge = (x) => x + 1e-9 * gaussian(random);
  const lattice = mapCells(
    table(144, d, (i, c) => (c === 0 ? i % 12 : c === 1 ? Math.floor(i / 12) : 0)),
    (x) => nudge(0.1 * x),
  );

  test.each([
    ['spanningTree', {}, 'to'],
    ['kmeans', { init: [lattice[0], lattice[2], lattice[26]], maxIterations: 1 }, 'labels'],
    ['forel', { radius: 0.2 }, 'labels'],
    ['dbscan', { radius: 0.1, minPoints: 4 }, 'labels'],
    ['linkage', { method: 'ward' }, 'order'],
    ['linkage', { method: 'average' }, 'order'],
    ['linkage', { method: 'complete' }, 'order'],
  ])('are settled in %s %#', async (name, options, field) => {
    const result = await onBoth(name, [lattice, options], ['merges']);
    expect(result[field]).toEqual({ ...reference }[name](lattice, options)[field]);
  });
});
