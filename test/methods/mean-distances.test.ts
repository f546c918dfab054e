import { describe, expect, test } from 'vitest';
import { Workspace } from '../../src/backend/cpu/workspace.ts';
import { Progress } from '../../src/base/progress.ts';
import { hostSums } from '../../src/exact/pairs/length-sums.ts';
import { LengthRows } from '../../src/exact/settle/length-rows.ts';
import * as forel from '../../src/index.ts';
import { Misplaced } from '../../src/methods/mean-distances/misplaced.ts';
import * as reference from '../../src/reference/index.ts';
import { readSpace } from '../../src/space/space.ts';
import {
  BACKENDS,
  expectClose,
  expectRefused,
  onBoth,
  onBothUnlessRoutine,
  onCpu,
} from '../support/backends.ts';
import { condense, expectFalling, expectFields, HARD_PAIRS, inTurn, withSteps } from '../support/centers.ts';
import {
  ALL_CASES,
  blobs,
  createRandom,
  gaussian,
  integers,
  line,
  mapCells,
  table,
  uniform,
} from '../support/data.ts';

const FIELDS = ['labels', 'sizes', 'sets', 'iterations', 'converged', 'method', 'metric'];
const METHODS = ['thorndike', 'referenceSets'];
const TEXTBOOK = { thorndike: reference.thorndike, referenceSets: reference.referenceSets };
// The last rows, which keep the outlier.
const CASES = ALL_CASES.map(([name, points, metric]) => [name, points.slice(-130), metric]);

async function expectReference(name, input, options, run = onBoth) {
  const result = await run(name, [input, options], ['objective']);
  const expected = TEXTBOOK[name](input, options);
  expectFields(result, expected, FIELDS);
  expectClose(result.objective, expected.objective, name === 'thorndike' ? 1e-5 : 1e-9);
  return result;
}

const expectOnCpu = (name, input, options) =>
  expectReference(name, input, options, (_, args) => onCpu(name, ...args));

describe('whole runs are the reference’s', () => {
  test.each(CASES)('on %s', async (input, points, metric) => {
    const run = onBothUnlessRoutine(input);
    await expectReference('thorndike', points, { k: 5, metric }, run);
    await expectReference('thorndike', points, { initialLabels: inTurn(points, 7), metric }, run);
    await expectReference('referenceSets', points, { k: 5, metric }, run);
    await expectReference('referenceSets', points, { k: 2, setSize: 1, metric, seed: 3 }, run);
  });

  test.each([1, 2, 255, 256, 257])('on %i rows', async (n) => {
    for (const name of METHODS) await expectReference(name, uniform(n, 3, n), { k: Math.min(n, 2) });
  });

  test('with many clusters', async () => {
    for (const name of METHODS) await expectReference(name, uniform(150, 3), { k: 50 });
  });

  test('on small integers, where ties abound', async () => {
    for (let seed = 0; seed < 100; seed++) {
      const points = mapCells(integers(18, 2, 4, seed), (x) => x + (seed % 2) * 1.7e9);
      const k = 2 + (seed % 5);
      const moved = await expectOnCpu('thorndike', points, { initialLabels: inTurn(points, k) });
      const sets = await expectOnCpu('referenceSets', points, { k, setSize: 1 + (seed % 3), seed });
      expect([moved.converged, sets.converged]).toEqual([true, true]);
    }
  });

  test('where gaps and sums differ by less than float32 can see', async () => {
    const random = createRandom(1);
    const points = table(144, 2, (i, c) => (c ? i % 12 : Math.floor(i / 12)) + 1e-9 * random());
    await expectReference('thorndike', points, { initialLabels: inTurn(points, 4) });
    for (const k of [1, 4]) await expectReference('referenceSets', points, { k, setSize: 2 });
  });

  test('when cut short', async () => {
    const points = uniform(120, 2);
    for (const [name, start] of [
      ['thorndike', { initialLabels: inTurn(points, 4) }],
      ['referenceSets', { k: 6 }],
    ]) {
      const result = await expectOnCpu(name, points, { ...start, maxIterations: 1 });
      expect(result).toMatchObject({ iterations: 1, converged: false });
    }
  });
});

describe.each(BACKENDS)('on %s', (_, call) => {
  test.each(HARD_PAIRS)('two %s pairs are parted', async (_, points, unit) => {
    for (const [name, options, objective] of [
      ['thorndike', { k: 2 }, 1],
      ['thorndike', { initialLabels: [0, 1, 1, 1] }, 1],
      ['referenceSets', { k: 2 }, 2],
    ]) {
      const result = await call(name, points, options);
      expect([...result.labels]).toEqual([0, 0, 1, 1]);
      expectClose(result.objective, objective * unit, 1e-5);
    }
  });

  test.each(METHODS)(
    '%s handles an outlier, too few distinct rows, and the ends of float64',
    async (name) => {
      for (const [values, k, labels] of [
        [[0, 1, 10, 11, 1e9], 3, [0, 0, 1, 1, 2]],
        [[1, 1, 1, 2, 2, 2], 3, [0, 0, 0, 1, 1, 1]],
        [[-1e308, -9e307, 9e307, 1e308], 2, [0, 0, 1, 1]],
      ]) {
        const result = await call(name, line(...values), { k });
        expect([...result.labels]).toEqual(labels);
        expect(result.objective).toBeLessThan(Infinity);
      }
      await expectRefused(call(name, line(-1e308, 1e308), { k: 1 }), /objective overflows/);
    },
  );

  test('thorndike ends where the bare rule would cycle', async () => {
    const points = table(5, 2, (i, c) => [0, 0, 2, 0, 6, 4, 4, 1, 1, 5][2 * i + c]);
    const options = { initialLabels: [0, 0, 1, 0, 1] };
    const result = await expectReference('thorndike', points, options, (_, args) =>
      call('thorndike', ...args),
    );
    expect(result.converged).toBe(true);
    expect(result.objective).toBeLessThan(1.00001 * ((2 + Math.sqrt(17) + Math.sqrt(5) + Math.sqrt(26)) / 4));
  });

  test('thorndike’s objective keeps its digits after long lengths leave it', async () => {
    const points = line(0, 1, 2, 1e12, 1e12 + 1, 1e12 + 2);
    const { labels, objective } = await call('thorndike', points, { initialLabels: [0, 0, 1, 0, 1, 1] });
    expect([...labels]).toEqual([0, 0, 0, 1, 1, 1]);
    expectClose(objective, 4 / 3, 1e-5);
  });

  test('sets of one are medoids, and a set takes rows from afar if it must', async () => {
    const medoids = await call('referenceSets', line(0, 1, 5, 100, 103, 104), { k: 2, setSize: 1 });
    expect(medoids).toMatchObject({ sets: [[1], [4]], objective: 9 });
    const { labels } = await call('referenceSets', line(0, 1, 2, 3, 100), { k: 2, setSize: 2 });
    expect([...labels]).toEqual([0, 0, 0, 1, 1]);
  });
});

test.each(METHODS)('%s finds four blobs in any unit and order, for 25 seeds', async (name) => {
  for (let seed = 0; seed < 25; seed++) {
    const random = createRandom(seed);
    const truth = Array.from({ length: 120 }, (_, i) =>
      seed % 2 ? Math.floor(i / 30) : Math.floor(4 * random()),
    );
    const points = table(120, seed % 3 ? 4 : 32, (i, c) => gaussian(random) + (c === truth[i] ? 14 : 0));
    for (const unit of [1e-6, 1e5]) {
      const scaled = mapCells(points, (x) => x * unit);
      expect(forel.adjustedRand((await onCpu(name, scaled, { k: 4, seed })).labels, truth)).toBe(1);
    }
  }
});

test('each of thorndike’s moves lowers the mean within clusters', async () => {
  const points = uniform(70, 3);
  const { data } = reference.distances(points);
  const { result, steps } = await withSteps(forel, 'cpu', 'thorndike', points, {
    initialLabels: inTurn(points, 5),
  });
  expect(steps.length).toBeGreaterThan(30);
  expect(steps.at(-1)).toMatchObject({ labels: result.labels, objective: result.objective });
  expectFalling(steps.map(({ objective }) => objective));
  for (const { labels, objective } of steps) {
    const within = data.filter(
      (_, at) => at % 70 > at / 70 && labels[at % 70] === labels[Math.floor(at / 70)],
    );
    expectClose(objective, within.reduce((sum, length) => sum + length) / within.length);
  }
});

test.each([1, 3, 12])(
  'sets of %i stay whole and in their classes while the objective falls',
  async (setSize) => {
    const options = { k: 7, setSize };
    const { result, steps } = await withSteps(forel, 'cpu', 'referenceSets', uniform(400, 2), options);
    expect(steps.length).toBeGreaterThan(2);
    expect(steps.at(-1)).toMatchObject({ labels: result.labels, sets: result.sets });
    expectFalling(steps.slice(0, -1).map(({ objective }) => objective));
    expect(result.objective).toBeLessThanOrEqual(steps.at(-2).objective);
    for (const { labels, sets } of steps) {
      expect(new Set(sets.flat()).size).toBe(7 * setSize);
      expect(sets.map((set) => set.map((row) => labels[row]))).toEqual(table(7, setSize, (i) => i));
    }
  },
);

test.each([1, 10, 89, 90])('thorndike moves alike when its table holds only %i of 90 rows', async (held) => {
  const points = blobs(90, 3, 4, 2);
  const initialLabels = inTurn(points, 9);
  const [space, progress] = [readSpace(points, undefined), Progress.start()];
  const sums = { ...hostSums(space), error: 1e-3 };
  // With WebAssembly, and as where a page forbids it.
  for (const workspace of [await Workspace.of(Misplaced.bytes(space, 9)), new Workspace()]) {
    const misplaced = await Misplaced.start(
      space,
      Int32Array.from(initialLabels),
      9,
      sums,
      workspace,
      progress,
      9 * held,
    );
    await misplaced.run(Infinity, progress);
    expect([...misplaced.labels]).toEqual([...reference.thorndike(points, { initialLabels }).labels]);
  }
});

test.each([
  ['float64', blobs(37, 5, 3), 'euclidean'],
  ['float32', blobs(37, 5, 3).map((row) => Float32Array.from(row)), 'euclidean'],
  ['squares out of range', line(0, 0, 1e-200, 3e-200, 1, 1e200), 'euclidean'],
  ['cosine', blobs(37, 5, 3), 'cosine'],
])('WebAssembly gives a space’s own lengths to the last bit, for %s', async (_, points, metric) => {
  const space = readSpace(points, metric);
  const workspace = await Workspace.of(1e5);
  const [rows, out] = [
    await LengthRows.of(space, workspace, Progress.start()),
    workspace.array(Float64Array, 48),
  ];
  expect(workspace.code).toBeDefined();
  for (let row = 0; row < space.size; row++) {
    rows.measure(row, space.size, out);
    expect([...out.subarray(0, space.size)]).toEqual(points.map((_, other) => space.length(row, other)));
  }
});

describe('referenceSets on a condensed matrix', () => {
  test('gives what the points give', async () => {
    const points = uniform(90, 3);
    for (const setSize of [1, 4]) {
      const result = await expectReference('referenceSets', condense(points), { k: 5, setSize });
      expectFields(result, await onCpu('referenceSets', points, { k: 5, setSize }), FIELDS);
    }
  });

  test('takes dissimilarities that are no metric, at any scale', async () => {
    for (let seed = 0; seed < 30; seed++) {
      const [condensed] = integers(1, 190, 6, seed);
      const options = { k: 4, setSize: 1 + (seed % 3), seed };
      const result = await expectOnCpu('referenceSets', { condensed, size: 20 }, options);
      const scaled = condensed.map((x) => x * 2 ** (seed % 2 ? 1000 : -1000));
      expectFields(await onCpu('referenceSets', { condensed: scaled, size: 20 }, options), result, FIELDS);
    }
  });
});

test.each(METHODS)('%s can be aborted', async (name) => {
  const controller = new AbortController();
  const options = { k: 5, signal: controller.signal, onStep: () => controller.abort('enough') };
  await expect(onCpu(name, uniform(50, 2), options)).rejects.toBe('enough');
});

test.each([
  ['thorndike', { k: 4 }, /not 4/],
  ['thorndike', { initialLabels: [0, 1] }, /2 labels for 3 rows/],
  ['thorndike', { k: 2, weights: [1, 1, 1] }, /no option "weights"/],
  ['referenceSets', { k: 2.5 }, /not 2.5/],
  ['referenceSets', { k: 2, setSize: 0 }, /setSize .* not 0/],
  ['referenceSets', { k: 2, setSize: 2 }, /setSize 2 need 4 rows, not 3/],
])('%s refuses %j', (name, options, message) => expectRefused(onCpu(name, line(0, 1, 2), options), message));
