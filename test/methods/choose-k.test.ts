import { expect, test } from 'vitest';
import { Progress } from '../../src/base/progress.ts';
import { chooseK, createContext, cutDendrogram, linkage, silhouette, spanningTree } from '../../src/index.ts';
import { Scorer } from '../../src/methods/choose-k/scores.ts';
import { SERIES } from '../../src/methods/choose-k/series.ts';
import { readSpace } from '../../src/space/space.ts';
import { expectClose, expectRefused, onCpu } from '../support/backends.ts';
import { onGpu } from '../support/browser.ts';
import { blobs, createRandom, gaussian, line, mapCells, TIED, table } from '../support/data.ts';

const random = createRandom(1);
/** Four blobs on the corners of a square, sorted by blob. */
const SQUARE = table(120, 2, (i, c) => 20 * ((Math.floor(i / 30) >> c) & 1) + gaussian(random));
const TRUTH = Int32Array.from(SQUARE, (_, i) => Math.floor(i / 30));

test.each(Object.keys(SERIES))('%s finds four blobs in any unit', async (method) => {
  for (const unit of [1e-6, 1e5]) {
    const points = mapCells(SQUARE, (x) => x * unit);
    const own = method === 'cappedLinkage' ? { maxDiameter: Infinity } : {};
    const { k, result } = await onCpu('chooseK', points, { method, max: 6, ...own });
    expect([k, result.labels]).toEqual([4, TRUTH]);
  }
});

test.each([
  ['kmeans', { seed: 3, restarts: 2, weights: table(90, 1, (i) => 1 + (i % 3)).flat() }],
  ['referenceSets', { metric: 'cosine' }],
  ['linkage', { linkage: 'average' }],
])('the curve of %s is the silhouette of each run', async (method, own) => {
  const points = blobs(90, 3, 5, 4);
  const run = async (k) =>
    method === 'linkage'
      ? cutDendrogram(await onCpu(method, points, { method: own.linkage }), { k })
      : onCpu(method, points, { ...own, k });
  const { k, tried, scores, result } = await onCpu('chooseK', points, { method, min: 3, max: 7, ...own });
  expect([...tried]).toEqual([3, 4, 5, 6, 7]);
  for (const [at, count] of tried.entries()) {
    const { mean } = await silhouette(points, (await run(count)).labels, { metric: own.metric });
    expectClose(scores[at], mean, 0, 1e-5);
  }
  expect(scores[k - 3]).toBe(Math.max(...scores));
  expect(result).toEqual(await run(k));
});

test.each([
  ['treeCut', { criterion: 'longest' }],
  ['densityLinkage', { neighbors: 3 }],
  ['linkage', { linkage: 'single' }],
])('%s keeps rings whole', async (method, own) => {
  const rings = table(
    450,
    2,
    (i, c) => (1 + 2 * (i % 3)) * Math.sin(i + (c * Math.PI) / 2) + gaussian(random) / 50,
  );
  const choice = await onCpu('chooseK', rings, { method, ...own });
  expect(choice).toMatchObject({ k: 3, score: 'separation', structured: true });
  expect([...choice.result.labels]).toEqual(rings.map((_, i) => i % 3));
});

test('a mixture is chosen by the BIC of each run', async () => {
  const { k, score, tried, scores } = await onCpu('chooseK', SQUARE, { method: 'gaussianMixture', max: 6 });
  expect([k, score, scores[k - 2]]).toEqual([4, 'bic', Math.min(...scores)]);
  for (const [at, count] of tried.entries())
    expect(scores[at]).toBe((await onCpu('gaussianMixture', SQUARE, { k: count })).bic);
});

test.each(['treeCut', 'gaussianMixture'])('%s finds no structure in one Gaussian', async (method) => {
  const noise = table(200, 2, () => gaussian(random));
  expect((await onCpu('chooseK', noise, { method, max: 5 })).structured).toBe(false);
});

test('both backends make the same choice, on tied data too', async () => {
  for (const points of [SQUARE, TIED['a grid'], TIED['one-hot rows']]) {
    const options = { method: 'linkage', max: 5 };
    const [gpu, cpu] = await Promise.all([
      onGpu('chooseK', points, options),
      onCpu('chooseK', points, options),
    ]);
    expect([gpu.backend, gpu.k, gpu.result.labels]).toEqual(['webgpu', cpu.k, cpu.result.labels]);
    expectClose(gpu.scores, cpu.scores, 0, 1e-5);
  }
});

test('a close call is settled by the exact means', async () => {
  const space = readSpace(line(0, 1, 10, 11, 20, 21), undefined);
  const candidate = (labels, mean) => {
    const k = Math.max(...labels) + 1;
    return { k, mean, error: 0.1, labellings: [Int32Array.from(labels)], result: { sizes: { length: k } } };
  };
  const [two, three] = [candidate([0, 0, 0, 0, 1, 1], 0.75), candidate([0, 0, 1, 1, 2, 2], 0.7)];
  expect(await (await Scorer.of(space, 0, Progress.start())).beats(three, two, Progress.start())).toBe(true);
});

test.each([
  ['treeCut', spanningTree],
  ['linkage', linkage],
])('%s builds its tree once', async (method, build) => {
  const points = blobs(400, 16, 2);
  const pairsOf = async (action) => {
    const context = await createContext({ backend: 'cpu' });
    await action(context);
    return context.work.pairs;
  };
  const tree = await pairsOf((context) => build(points, { context }));
  const [one, two] = await Promise.all(
    [2, 3].map((max) => pairsOf((context) => chooseK(points, { method, max, context }))),
  );
  const silhouettes = await pairsOf(async (context) => {
    const { result } = await onCpu('chooseK', points, { method, min: 3, max: 3 });
    await silhouette(points, result.labels, { context });
  });
  expect(tree).toBeGreaterThan(0);
  expect(two - one).toBe(method === 'treeCut' ? 0 : silhouettes);
});

test('max is lowered to what the rows, their copies and a floor allow', async () => {
  const tried = async (points, options) => [...(await onCpu('chooseK', points, options)).tried];
  expect(await tried(line(0, 1, 10, 11), {})).toEqual([2, 3]);
  expect(await tried(line(1, 1, 1, 2, 2, 2), {})).toEqual([2]);
  expect(await tried(SQUARE, { method: 'treeCut', minClusterSize: 30 })).toEqual([2, 3, 4]);
  expect((await chooseK(SQUARE)).tried).toHaveLength(9);
});

test('progress rises to 1, and an abort stops it', async () => {
  const seen = [];
  await onCpu('chooseK', SQUARE, { max: 4, onProgress: (fraction) => seen.push(fraction) });
  expect([seen, seen.at(-1)]).toEqual([[...new Set(seen)].sort((a, b) => a - b), 1]);
  const controller = new AbortController();
  const onProgress = (fraction) => fraction > 0.5 && controller.abort('enough');
  await expect(onCpu('chooseK', SQUARE, { signal: controller.signal, onProgress })).rejects.toBe('enough');
});

test.each([
  [{ method: 'dbscan' }, /method must be one of "kmeans"/],
  [{ k: 3 }, /no option "k"/],
  [{ min: 1 }, /min must be .* at least 2/],
  [{ min: 5, max: 4 }, /max must be .* at least 5/],
  [{ min: 120 }, /needs 121 rows/],
  [{ restart: 1 }, /no option "restart"/],
  [{ method: 'treeCut', seed: 1 }, /no option "seed"/],
  [{ method: 'linkage', linkage: 'median' }, /linkage must be one of "ward"/],
])('%j is refused', (options, message) => expectRefused(onCpu('chooseK', SQUARE, options), message));
