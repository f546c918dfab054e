import { describe, expect, it } from 'vitest';
import { Progress } from '../../src/base/progress.ts';
import { type Edges, type Tree, type TreeCutOptions, treeCut } from '../../src/index.ts';
import { Bound } from '../../src/methods/tree-cut/bound.ts';
import { type Cut, type CutSettings, cutTree } from '../../src/methods/tree-cut/cut-tree.ts';
import { chooseFloor, exactMasses } from '../../src/methods/tree-cut/floor.ts';
import { greedyCuts } from '../../src/methods/tree-cut/greedy.ts';
import { measureCut } from '../../src/methods/tree-cut/objective.ts';
import { OptimalCutSearch } from '../../src/methods/tree-cut/optimal-cut.ts';
import { readTree } from '../../src/methods/tree-cut/read-tree.ts';
import { rootTree } from '../../src/methods/tree-cut/rooted.ts';
import { contract } from '../../src/methods/tree-cut/skeleton.ts';
import * as reference from '../../src/reference/index.ts';
import { enumerateCuts } from '../../src/reference/tree-cut.ts';
import { blobs, createRandom, line, uniform } from '../support/data.ts';

/** A tree in which each vertex but 0 hangs from an earlier one. */
function grow(size: number, parent: (vertex: number) => number, length: (vertex: number) => number): Edges {
  const to = Array.from({ length: size - 1 }, (_, e) => e + 1);
  return readTree({ from: to.map(parent), to, lengths: to.map(length) }).edges;
}

const path = (size: number, length: (vertex: number) => number): Edges => grow(size, (v) => v - 1, length);
const star = (size: number): Edges => grow(size, () => 0, Math.sqrt);
const cut = (tree: Edges, settings: CutSettings): Promise<Cut> => cutTree(tree, settings, Progress.start());
const refusal = (message: RegExp): object => ({
  code: 'invalid-input',
  message: expect.stringMatching(message),
});

/** From paths to bushes, with tied, varied or nearly equal lengths; half have masses, some of them 0. */
function smallCase(seed: number): { tree: Edges; k: number; masses?: Float64Array } {
  const random = createRandom(seed);
  const below = (limit: number): number => Math.floor(random() * limit);
  const size = 1 + below(15);
  const reach = 1 + below(size);
  const length = [() => below(4), random, () => 1 + random() / 5][below(3)];
  const mass = (): number => (below(3) > 0 ? below(9) / 4 : below(30));
  return {
    tree: grow(size, (v) => v - 1 - below(Math.min(v, reach)), length),
    k: 1 + below(Math.min(size, 5)),
    masses: seed % 2 ? Float64Array.from({ length: size }, mass) : undefined,
  };
}

describe('against the enumeration', () => {
  it.each(['spread', 'longest'] as const)('%s, under every floor that a tree can meet', async (criterion) => {
    for (let seed = 0; seed < 500; seed++) {
      const { tree, k, masses } = smallCase(seed);
      const greatest = greatestFloor(tree, k, masses);
      const floors = [1, 2, 3, greatest].filter((floor) => floor >= 1 && floor <= greatest);
      for (const minClusterSize of new Set([undefined, ...floors])) {
        const expected = enumerateCuts(tree, { k, criterion, minClusterSize }, masses);
        const result = await cut(tree, { k, criterion, minClusterSize, masses });
        expect(result, `seed ${seed}`).toMatchObject({
          objective: expect.closeTo(expected.objective, 11),
          minClusterSize: expected.minClusterSize,
          optimal: true,
          ...(criterion === 'longest' && { cuts: expected.cuts, labels: expected.labels }),
        });
        // Without the search the cut may be worse, but it must still be a legal one.
        const quick = await cut(tree, { k, criterion, minClusterSize, masses, searchBudget: 0 });
        for (const { labels } of [result, quick]) {
          const held = new Float64Array(k);
          for (const [vertex, label] of labels.entries()) held[label] += masses?.[vertex] ?? 1;
          expect(new Set(labels).size).toBe(k);
          expect(Math.min(...held)).toBeGreaterThanOrEqual(expected.minClusterSize);
        }
      }
      await expect(cut(tree, { k, criterion, masses, minClusterSize: greatest + 1 })).rejects.toMatchObject(
        refusal(new RegExp(`greatest possible is ${greatest}$`)),
      );
    }
  });

  it.each([1, 2, 4, 7])(
    'gives the same labels on untied points, with a floor of %d',
    async (minClusterSize) => {
      for (let seed = 1; seed <= 10; seed++) {
        const tree = reference.spanningTree(uniform(50, 2, seed));
        const { objective, ...expected } = reference.treeCut(tree, { k: 3, minClusterSize });
        const result = await treeCut(tree, { k: 3, minClusterSize });
        expect(result).toEqual({
          ...expected,
          method: 'treeCut',
          metric: 'euclidean',
          objective: expect.closeTo(objective, 12),
        });
      }
    },
  );

  function greatestFloor(tree: Edges, k: number, masses?: Float64Array): number {
    try {
      return enumerateCuts(tree, { k, minClusterSize: 1e6 }, masses).minClusterSize;
    } catch (error) {
      return Number((error as Error).message.split(' ').at(-1));
    }
  }
});

describe('the exact search', () => {
  it('reaches the least F from a poor start', async () => {
    for (let seed = 0; seed < 1000; seed++) {
      const { tree, k, masses } = smallCase(seed);
      if (k === 1) continue;
      const expected = enumerateCuts(tree, { k }, masses);
      const rooted = rootTree(tree);
      const exact = exactMasses(rooted.parent.length, masses);
      const { floor, slack } = await chooseFloor(rooted, exact, k, undefined, Progress.start());
      const skeleton = contract(rooted, tree.lengths, exact, floor);
      const shortestFirst = skeleton.edge.map((edge) => -edge);
      const start = await greedyCuts(skeleton, { k, slack }, { rank: shortestFirst }, Progress.start());
      const bound = new Bound(skeleton, tree.lengths, Math.max(...exact.each), k - 1);
      const search = new OptimalCutSearch(skeleton, bound, start, Infinity);
      expect(await search.run(Progress.start())).toBe(true);
      const { means, removed } = measureCut(skeleton, search.cuts);
      expect(means - removed, `seed ${seed}`).toBeCloseTo(expected.objective, 11);
    }
  });

  it.each([
    ['noise in the plane', reference.spanningTree(uniform(500, 2))],
    ['noise in 40 dimensions', reference.spanningTree(uniform(500, 40))],
    ['a path of rising lengths', path(500, Math.sqrt)],
    ['a path of equal lengths', path(500, () => 0.1)],
    ['a binary tree', grow(500, (v) => (v - 1) >> 1, createRandom(1))],
  ])('proves 500 points and k=5 by default: %s', async (_, tree) => {
    for (const minClusterSize of [1, 2, undefined]) {
      expect((await treeCut(tree, { k: 5, minClusterSize })).optimal).toBe(true);
    }
  });

  it('stops at its budget with a cut that repeats, and runs to the end under Infinity', async () => {
    const tree = reference.spanningTree(uniform(300, 2));
    const stopped = await treeCut(tree, { k: 8, searchBudget: 30_000 });
    const finished = await treeCut(tree, { k: 8, searchBudget: Infinity });
    expect([stopped.optimal, finished.optimal]).toEqual([false, true]);
    expect(stopped).toEqual(await treeCut(tree, { k: 8, searchBudget: 30_000 }));
    expect(finished.objective).toBeLessThanOrEqual(stopped.objective);
  });

  it('has nothing to add to the local search on overlapping blobs', async () => {
    for (let seed = 1; seed <= 10; seed++) {
      const tree = reference.spanningTree(blobs(300, 2, 8, 5, seed));
      const quick = await treeCut(tree, { k: 8, searchBudget: 0 });
      expect(quick.labels).toEqual((await treeCut(tree, { k: 8, searchBudget: Infinity })).labels);
    }
  });

  it('reports progress and can be aborted', async () => {
    const controller = new AbortController();
    const reason = new Error('enough');
    const onProgress = (fraction: number): void => {
      if (fraction > 0.5) controller.abort(reason);
    };
    const options = { k: 30, searchBudget: Infinity, signal: controller.signal, onProgress };
    await expect(treeCut(path(20_000, createRandom(1)), options)).rejects.toBe(reason);
  });
});

describe('worked cases', () => {
  it('finds that the longest edge is not always the best', async () => {
    const tree = reference.spanningTree(line(0, 3, 7, 9));
    expect(await treeCut(tree, { k: 2 })).toEqual({
      method: 'treeCut',
      metric: 'euclidean',
      labels: Int32Array.of(0, 1, 1, 1),
      sizes: Int32Array.of(1, 3),
      objective: 0,
      optimal: true,
      cuts: Int32Array.of(1),
      minClusterSize: 1,
      backend: 'cpu',
    });
    expect((await treeCut(tree, { k: 2, criterion: 'longest' })).objective).toBe(1);
  });

  it('passes over a longest edge that would leave no room for the next cut', async () => {
    const tree = path(6, (v) => (v === 3 ? 9 : 1));
    for (const criterion of ['spread', 'longest'] as const) {
      const { labels } = await treeCut(tree, { k: 3, minClusterSize: 2, criterion });
      expect([...labels]).toEqual([0, 0, 1, 1, 2, 2]);
    }
  });

  it('lowers the default floor to what a star allows', async () => {
    const result = await treeCut(star(100_000), { k: 3 });
    expect(result).toMatchObject({ minClusterSize: 1, sizes: Int32Array.of(99_998, 1, 1) });
  });

  it.each([2, 30, 10_000])('cuts a path of 100,000 rising lengths into %d', async (k) => {
    for (const criterion of ['spread', 'longest'] as const) {
      const { sizes, minClusterSize } = await treeCut(path(100_000, Number), { k, criterion });
      expect([sizes.length, minClusterSize]).toEqual([k, Math.floor(20_000 / k)]);
      expect(Math.min(...sizes)).toBeGreaterThanOrEqual(minClusterSize);
    }
  });

  it.each([1e-300, 1e-25, 3, 1e307])('gives the same cut in units of %d', async (unit) => {
    const tree = reference.spanningTree(blobs(200, 2, 4, 3));
    const plain = await treeCut(tree, { k: 4 });
    const scaled = await treeCut({ ...tree, lengths: tree.lengths.map((x) => x * unit) }, { k: 4 });
    expect(scaled.labels).toEqual(plain.labels);
    expect(scaled.objective / unit).toBeCloseTo(plain.objective, 12);
  });

  it.each([1e9, 1e100])('still sees small edges beside an outlier at %d', async (far) => {
    const { labels } = await treeCut(reference.spanningTree(line(0, 1, 10, 11, far)), { k: 3 });
    expect([...labels]).toEqual([0, 0, 1, 1, 2]);
  });

  it('sums lengths near the largest number, and refuses an F beyond it', async () => {
    const tree = path(5, () => 1e308);
    expect((await treeCut(tree, { k: 1 })).objective).toBe(1e308);
    await expect(treeCut(tree, { k: 5 })).rejects.toMatchObject(refusal(/overflows/));
  });

  it('lets masses of a tenth add up to a floor', async () => {
    const masses = new Float64Array(20).fill(0.1);
    const { sizes } = await cut(path(20, Number), { k: 2, criterion: 'spread', minClusterSize: 1, masses });
    expect([...sizes]).toEqual([10, 10]);
  });
});

describe("a caller's tree", () => {
  it('may be plain arrays in any order, and its indices and backend come back', async () => {
    const tree: Tree = { from: [2, 3, 0], to: [1, 2, 1], lengths: [8, 1, 2], backend: 'webgpu' };
    const before = structuredClone(tree);
    expect(await treeCut(tree, { k: 2 })).toMatchObject({
      labels: Int32Array.of(0, 0, 1, 1),
      cuts: Int32Array.of(0),
      backend: 'webgpu',
    });
    expect(tree).toEqual(before);
  });

  it.each([
    [{ from: [0, 1], to: [1, 0], lengths: [1, 1] }, /edge 1, from 1 to 0, closes a cycle/],
    [{ from: [0], to: [0], lengths: [1] }, /cycle/],
    [{ from: [0], to: [2], lengths: [1] }, /to\[0\] .* not 2/],
    [{ from: [0.5], to: [1], lengths: [1] }, /from\[0\] .* not 0.5/],
    [{ from: [0], to: [1], lengths: [-1] }, /lengths\[0\] .* not -1/],
    [{ from: [0], to: [1], lengths: [null] }, /lengths\[0\] .* not null/],
    [{ from: [0], to: [1], lengths: [Infinity] }, /not Infinity/],
    [{ from: [0], to: [1, 2], lengths: [1] }, /1 values in from, but 2 in to/],
    [{ from: [0], to: [1] }, /lengths must be an array/],
    [{ from: [0], to: [1], lengths: [1], backend: 'gpu' }, /backend .* not "gpu"/],
    [{ from: [0], to: [1], lengths: [1], metric: null }, /metric must be .* not null/],
    [{ from: [0], to: [1], lengths: [1], metric: { quadratic: [1] } }, /array of rows/],
  ])('is refused as %j', async (tree, message) => {
    await expect(treeCut(tree as Tree, { k: 1 })).rejects.toMatchObject(refusal(message));
  });

  it('takes no metric', async () => {
    await expect(treeCut(star(3), { k: 2, metric: 'cosine' })).rejects.toMatchObject(refusal(/no metric/));
  });
});

describe('bad options', () => {
  it.each([
    [{}, /k is required/],
    [{ k: 0 }, /k .* not 0/],
    [{ k: 2.5 }, /k .* not 2.5/],
    [{ k: 5 }, /k .* not 5/],
    [{ k: 2, minClusterSize: 0 }, /minClusterSize .* not 0/],
    [{ k: 2, minClusterSize: 3 }, /greatest possible is 2/],
    [{ k: 2, criterion: 'shortest' }, /criterion .* not "shortest"/],
    [{ k: 2, searchBudget: Number.NaN }, /searchBudget .* not NaN/],
    [{ k: 2, weights: [1, 1, 1, 1] }, /no option "weights"/],
  ])('refuses %j, with points or a tree', async (options, message) => {
    for (const input of [line(0, 1, 2, 3), path(4, Number)]) {
      await expect(treeCut(input, options as TreeCutOptions)).rejects.toMatchObject(refusal(message));
    }
  });
});
