import { describe, expect, test } from 'vitest';
import { Progress } from '../../src/base/progress.ts';
import { adjustedRand, leiden, loadModel, nearestNeighbors, predict, saveModel } from '../../src/index.ts';
import { communitiesOf } from '../../src/methods/leiden/communities.ts';
import { modularityOf } from '../../src/methods/leiden/network.ts';
import * as reference from '../../src/reference/index.ts';
import igraph from '../fixtures/igraph.json' with { type: 'json' };
import { expectClose, expectRefused, onBoth } from '../support/backends.ts';
import { blobs, createRandom, integers, line, mapCells, uniform } from '../support/data.ts';

describe('leiden', () => {
  test('parts two triangles at the edge between them, with a modularity of 5/14', async () => {
    const network = {
      size: 6,
      starts: Int32Array.of(0, 2, 4, 7, 10, 12, 14),
      others: Int32Array.of(1, 2, 0, 2, 0, 1, 3, 2, 4, 5, 3, 5, 3, 4),
      weights: new Float64Array(14).fill(1),
      degrees: Float64Array.of(2, 2, 3, 3, 2, 2),
      total: 14,
    };
    const labels = await communitiesOf(network, 1, createRandom(0), Progress.start());
    expect([...labels]).toEqual([0, 0, 0, 1, 1, 1]);
    expectClose(modularityOf(network, labels), 5 / 14);
  });

  test.each([
    ['blobs', blobs(120, 12, 4, 1.2), {}],
    ['noise at a high resolution', uniform(110, 3), { resolution: 3, neighbors: 6, seed: 4 }],
    ['cosine', blobs(100, 9, 3, 1), { metric: 'cosine', resolution: 0.4 }],
    ['manhattan', uniform(100, 5), { metric: 'manhattan', neighbors: 8 }],
    ['jaccard', integers(90, 70, 2), { metric: 'jaccard', neighbors: 5 }],
  ])('gives the reference’s communities for %s', async (_, points, options) => {
    const result = await onBoth('leiden', [points, options]);
    const expected = reference.leiden(points, options);
    expect(result.labels).toEqual(expected.labels);
    expectClose(result.modularity, expected.modularity);
  });

  test.each(igraph.cases)('comes within 1% of igraph’s modularity on $blobs', async (each) => {
    const { modularity } = await leiden(blobs(...each.blobs), { resolution: each.resolution });
    expect(Math.abs(modularity / each.modularity - 1)).toBeLessThan(0.01);
  });

  test('keeps every community connected', async () => {
    const points = uniform(600, 6);
    const { labels, sizes } = await leiden(points, { neighbors: 3, resolution: 2 });
    const { indices } = await nearestNeighbors(points, { count: 3 });
    const roots = points.map((_, row) => row);
    const find = (row) => (roots[row] === row ? row : find(roots[row]));
    for (const [at, other] of indices.entries())
      if (labels[other] === labels[Math.floor(at / 3)]) roots[find(other)] = find(Math.floor(at / 3));
    expect(new Set(roots.map(find)).size).toBe(sizes.length);
  });

  test('gives exactly k clusters, and joins the nearest pieces of a broken graph', async () => {
    const points = mapCells(uniform(160, 2), (x, row, c) => x + (c ? 0 : [0, 100, 10, 110][row % 4]));
    for (const k of [1, 2, 3, 4, 9, 70, 160]) expect((await leiden(points, { k })).sizes).toHaveLength(k);
    for (const k of [2, 4])
      expect(
        adjustedRand(
          (await leiden(points, { k })).labels,
          points.map((_, row) => row % k),
        ),
      ).toBe(1);
  });

  test('keeps equal rows together, and takes a matrix', async () => {
    expect([...(await leiden(line(1, 1, 5, 1), { k: 3 })).labels]).toEqual([0, 0, 1, 0]);
    expect([...(await leiden(line(2, 2))).labels]).toEqual([0, 0]);
    const points = blobs(80, 3, 3);
    const { data } = reference.distances(points);
    const condensed = data.filter((_, at) => at % 80 > at / 80);
    expect((await leiden({ condensed, size: 80 })).labels).toEqual((await leiden(points)).labels);
  });

  test('has a model that labels new rows by the nearest', async () => {
    const points = blobs(90, 4, 3);
    const result = await leiden(points, { k: 3 });
    const moved = mapCells(points, (x) => x + 0.01);
    expect((await predict(loadModel(saveModel(result, { points })), moved)).labels).toEqual(result.labels);
  });

  test('refuses bad options', async () => {
    await expectRefused(leiden(line(1, 2, 3), { k: 2, resolution: 1 }), /either k or resolution/);
    await expectRefused(leiden(line(1, 2, 3), { resolution: -1 }), /resolution/);
    await expectRefused(leiden(line(1, 2, 3), { k: 4 }), /k/);
  });
});
