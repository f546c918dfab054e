import { describe, expect, test } from 'vitest';
import * as reference from '../../src/reference/index.ts';
import { onBoth } from '../support/backends.ts';
import { inPageModule } from '../support/browser.ts';
import { blobs, createRandom, gaussian, METRICS, mapCells, table, uniform } from '../support/data.ts';
import { brokenLists, chordErrors, meanErrors, wrongVerdicts } from '../support/kernel-errors.ts';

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

// Likewise: each test fails without the part of the bound that it names.
describe('the 16-bit filter of the CPU', () => {
  const circle = (size, radius) =>
    table(size, 2, (i, c) => radius(i) * Math.sin(2 * Math.PI * (i / size + c / 4)));

  test('allows for rounding, for points all but halfway between two centres', async () => {
    const centers = circle(64, () => 1);
    const points = mapCells(uniform(256, 2), (x, i, c) => {
      const halfway = (centers[i % 64][c] + centers[(i + 1) % 64][c]) / 2;
      return halfway + 1e-4 * (x - 0.5);
    });
    expect(await wrongVerdicts(points, centers)).toBe(0);
  });

  test('takes no upper bound from a centre that was drawn in', async () => {
    const centers = [[1000, 0], ...mapCells(uniform(63, 2), (x) => 0.1 * x - 0.3)];
    expect(
      await wrongVerdicts(
        circle(100, () => 1),
        centers,
      ),
    ).toBe(0);
  });

  test('takes no upper bound from a point that was drawn in', async () => {
    const points = circle(640, (i) => (i % 10 === 5 ? 1000 : 1));
    const centers = circle(64, (i) => (i % 8 ? 1 : 1.1));
    expect(await wrongVerdicts(points, centers)).toBe(0);
  });

  test('has an allowance in its gates, for neighbours a few steps apart', async () => {
    const points = blobs(300, 8, 3, 1e4);
    expect(await brokenLists(points, points, 4)).toBe(0);
  });

  test('has a margin in their gain, for far targets that are all but tied', async () => {
    const random = createRandom(1);
    const ring = circle(400, () => 1 + 2e-5 * random());
    expect(
      await brokenLists(
        mapCells(uniform(40, 2), (x) => 1e-5 * x),
        ring,
        4,
      ),
    ).toBe(0);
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
