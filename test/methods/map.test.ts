import { describe, expect, test } from 'vitest';
import { adjustedRand, kmeans, nearestNeighbors, pca, treeCut, umap } from '../../src/index.ts';
import { expectClose, expectRefused, onBoth } from '../support/backends.ts';
import { blobs, createRandom, gaussian, line, mapCells, table, uniform } from '../support/data.ts';

const dot = (a, b) => a.reduce((sum, x, c) => sum + x * b[c], 0);

describe('pca', () => {
  const random = createRandom(3);
  const circle = table(60, 40, (row, c) => Math.cos((2 * Math.PI * row) / 60 + (2 * Math.PI * c) / 40));

  test.each([
    ['few columns', blobs(200, 4, 3), 4],
    ['a slowly falling spectrum', table(300, 90, (_, c) => gaussian(random) * (1 + c / 90)), 3],
    ['more columns than rows', uniform(12, 70), 15],
    ['two equal variances', circle, 3],
    ['columns in very different units', mapCells(uniform(100, 5), (x, _, c) => x * 30 ** c), 5],
  ])('gives orthonormal eigenvectors of the covariance for %s', async (_, points, dimensions) => {
    const { data, components, variances, mean } = await pca(points, { dimensions });
    const width = mean.length;
    const centered = points.map((row) => row.map((x, c) => x - mean[c]));
    const axes = table(dimensions, width, (i, c) => components[i * width + c]);
    for (const [i, axis] of axes.entries()) {
      const scores = centered.map((row) => dot(row, axis));
      const image = axis.map(
        (_, c) =>
          dot(
            scores,
            centered.map((row) => row[c]),
          ) /
          (points.length - 1),
      );
      expectClose(
        image,
        axis.map((x) => x * variances[i]),
        0,
        1e-8 * variances[i] + 1e-13 * variances[0],
      );
      expectClose(
        axes.map((other) => dot(axis, other)),
        axes.map((_, j) => Number(i === j)),
        0,
        1e-12,
      );
      expectClose(
        data.filter((_, at) => at % dimensions === i),
        scores,
        1e-9,
        1e-9 * Math.sqrt(variances[0]),
      );
    }
    // Asking for all the components is exact, so these were the leading ones.
    const all = (await pca(points, { dimensions: width })).variances;
    expectClose(variances, all.subarray(0, dimensions), 1e-9, 1e-13 * all[0]);
    expectClose(
      all.reduce((a, b) => a + b),
      centered.reduce((sum, row) => sum + dot(row, row), 0) / (points.length - 1),
    );
  });

  test.each([1, 1e-150, 1e150])('finds a slanted line far from zero at scale %d', async (scale) => {
    const points = table(3, 2, (row, c) => scale * (1e6 + row * [3, 4][c]));
    const { data, components, variances } = await pca(points, { dimensions: 1 });
    expectClose([...components, ...variances], [0.6, 0.8, 25 * scale * scale], 1e-8);
    expectClose(data, [-5 * scale, 0, 5 * scale], 1e-8, 1e-8 * scale);
  });

  test.each([1e5, 1e10, 1e18, 1e36])('keeps small variances beside a deviation of %d', async (large) => {
    // Whole waves of different lengths are uncorrelated, so the variances are known. Two small columns are mixed.
    const wave = (row, turns) => Math.cos((2 * Math.PI * row * turns) / 200) * Math.sqrt(199 / 100);
    const points = Array.from({ length: 200 }, (_, row) => [
      3 * wave(row, 2) - 1.6 * wave(row, 3),
      large * wave(row, 1),
      4 * wave(row, 2) + 1.2 * wave(row, 3),
      (large / 100) * wave(row, 4),
      ...[5, 6, 7, 8].map((turns) => wave(row, turns) / turns),
    ]);
    const { variances, data } = await pca(points, { dimensions: 4 });
    expectClose(variances, [large ** 2, (large / 100) ** 2, 25, 4], 1e-8);
    expectClose(
      points.map((_, row) => data[4 * row + 2]),
      points.map((_, row) => 5 * wave(row, 2)),
      0,
      1e-6,
    );
  });

  test('takes one row, or equal rows, and refuses too many dimensions', async () => {
    expect([...(await pca([[1, 2]])).data]).toEqual([0, 0]);
    expect([...(await pca(line(4, 4, 4))).variances]).toEqual([0]);
    await expectRefused(pca(line(1, 2), { dimensions: 2 }), /at most the number of columns, 1/);
  });
});

describe('umap', () => {
  const points = blobs(300, 20, 5);

  test.each([1, 2, 4])(
    'gives the same map on both backends in %i dimensions, and keeps apart a graph in pieces',
    async (dimensions) => {
      const map = await onBoth('umap', [points, { dimensions }]);
      const { labels } = await kmeans(points, { k: 5 });
      const kept = (await nearestNeighbors(map, { count: 1 })).indices.filter(
        (other, row) => labels[other] === labels[row],
      );
      expect(kept.length).toBeGreaterThan(dimensions === 1 ? 280 : 299);
      if (dimensions > 1) expect(adjustedRand((await treeCut(map, { k: 5 })).labels, labels)).toBe(1);
    },
  );

  test('unrolls a coil, keeping most rows’ neighbours', async () => {
    const coil = uniform(1200, 2).map(([u, v]) => [
      (1 + 2 * u) * Math.cos(9 * u),
      (1 + 2 * u) * Math.sin(9 * u),
      4 * v,
    ]);
    const [before, after] = await Promise.all([coil, await umap(coil)].map((each) => nearestNeighbors(each)));
    const kept = before.indices.filter((other, at) =>
      after.indices.subarray(at - (at % 15), at - (at % 15) + 15).includes(other),
    );
    expect(kept.length / before.indices.length).toBeGreaterThan(0.7);
  });

  test('puts equal rows in one place, and leaves the others as they were', async () => {
    const { data } = await umap(points);
    const repeated = await umap([...points, ...table(200, 20, (_, c) => points[7][c])]);
    expect(repeated.data.subarray(0, 600)).toEqual(data);
    expect(new Set(repeated.data.subarray(600))).toEqual(new Set(data.subarray(14, 16)));
  });

  test.each([1, 2, 3, 4, 5, 17])('maps %i rows to distinct, finite places', async (rows) => {
    const { data } = await umap(uniform(rows, 3));
    expect(data.every((x) => Math.abs(x) < 100)).toBe(true);
    expect(new Set(table(rows, 2, (row, c) => data[2 * row + c]).map(String)).size).toBe(rows);
  });

  test('depends on the seed, not on the unit or on a listener, which sees every epoch', async () => {
    const steps = [];
    const { data } = await umap(points, { onStep: (step) => steps.push(step) });
    expect(steps.map(({ epoch }) => epoch)).toEqual([...Array(steps[0].epochs + 1).keys()]);
    expect(steps.at(-1).data).toEqual(data);
    expect((await umap(mapCells(points, (x) => x * 2 ** -400))).data).toEqual(data);
    expect((await umap(points, { seed: 1 })).data).not.toEqual(data);
  });

  test('a greater minDistance spreads neighbours', async () => {
    const spacing = async (minDistance) =>
      (await nearestNeighbors(await umap(points, { minDistance }), { count: 1 })).lengths.sort()[150];
    expect(await spacing(1)).toBeGreaterThan(2 * (await spacing(0)));
  });

  test.each([
    [{ neighbors: 1 }, /neighbors must be/],
    [{ minDistance: 2 }, /minDistance must be at most 1/],
    [{ dimensions: 65 }, /dimensions must be at most 64/],
  ])('refuses %j', (options, message) => expectRefused(umap(points, options), message));
});
