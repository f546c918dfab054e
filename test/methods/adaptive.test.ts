import { describe, expect, test } from 'vitest';
import { predict } from '../../src/index.ts';
import * as reference from '../../src/reference/index.ts';
import {
  expectClose,
  expectRefused,
  onBoth,
  onBothUnlessRoutine,
  onCpu,
  triesGpu,
} from '../support/backends.ts';
import {
  copies,
  expectCenters,
  expectFields,
  expectSameRun,
  HARD_PAIRS,
  someWeights,
} from '../support/centers.ts';
import { blobs, line, TIED_CASES, table, UNTIED_CASES, uniform } from '../support/data.ts';
import { fourBlobs, GRID } from '../support/planted.ts';

const FLAT_CASES = UNTIED_CASES.filter(([, , metric]) => typeof metric !== 'string');
const REFERENCES = { macqueen: reference.macqueen, isodata: reference.isodata };
const THRESHOLDS = {
  macqueen: ['mergeDistance', 'newClusterDistance'],
  isodata: ['mergeDistance', 'splitDeviation'],
};

async function expectReference(name, points, options, both = false) {
  const result = await (both ? onBoth(name, [points, options]) : onCpu(name, points, options));
  const expected = REFERENCES[name](points, options);
  expectSameRun(result, expected);
  expectCenters(result, expected, points);
  for (const threshold of THRESHOLDS[name]) expectClose(result[threshold], expected[threshold]);
  return result;
}

describe.each(['macqueen', 'isodata'])('%s', (name) => {
  test.each(FLAT_CASES)('gives the reference’s runs on %s', async (input, all, metric) => {
    const points = all.slice(-100);
    const found = await expectReference(name, points, { k: 3, metric }, triesGpu(input));
    const [merge, other] = THRESHOLDS[name];
    // Thresholds at which clusters keep appearing and merging.
    const restless = { [merge]: 0.7 * found[merge], [other]: 0.23 * found[other], maxIterations: 6, metric };
    await expectReference(name, points, { ...restless, k: 5, weights: someWeights(100), seed: 5 });
    await expectReference(name, points, { ...restless, init: points.slice(0, 4) });
  });

  test.each(TIED_CASES)('agrees on both backends, and with predict, on %s', async (input, points) => {
    const result = await onBothUnlessRoutine(input)(name, [points, { k: 4 }]);
    expect(result.converged).toBe(true);
    expect((await predict(result, points)).labels).toEqual(result.labels);
  });

  test('finds four blobs in any unit and order', async () => {
    for (const { points, labels, seed } of fourBlobs(15)) {
      expect((await onCpu(name, points, { k: 4, seed })).labels, `seed ${seed}`).toEqual(labels);
    }
  });

  test('finds 25 blobs on a grid for 20 seeds', async () => {
    for (let seed = 0; seed < 20; seed++) {
      expect((await onCpu(name, GRID.points, { k: 25, seed })).labels, `seed ${seed}`).toEqual(GRID.labels);
    }
  });

  test.each([
    ...HARD_PAIRS.map(([kind, points]) => [`${kind} pairs`, points, { k: 2 }, [0, 0, 1, 1]]),
    ['pairs at the ends of float64', line(-1e308, -9e307, 9e307, 1e308), { k: 2 }, [0, 0, 1, 1]],
    ['an outlier', line(0, 1, 10, 11, 1e9), { k: 3 }, [0, 0, 1, 1, 2]],
    ['too few distinct rows', line(1, 1, 1, 2, 2, 2), { k: 3 }, [0, 0, 0, 1, 1, 1]],
    ['equal centres', line(0, 1, 10, 11), { init: line(0, 0) }, [0, 0, 1, 1]],
    ['a centre that gets no row', line(100, 101, 110, 111), { init: line(110, 500, 100) }, [1, 1, 0, 0]],
    ['one row', line(7), { k: 1 }, [0]],
  ])('copes with %s', async (_, points, options, labels) => {
    const result = await onBoth(name, [points, options]);
    expect([...result.labels]).toEqual(labels);
    expect(result.converged).toBe(true);
  });

  test('drops a centre far from the data, and keeps the others inside it', async () => {
    const result = await expectReference(name, line(100, 101, 110, 111), { init: line(100, 110, 500) }, true);
    expect([...result.sizes, ...result.centers]).toEqual([2, 2, 100.5, 110.5]);
  });

  test('takes weight w as w copies, and weight 0 as no pull', async () => {
    const { centers } = await onCpu(name, line(0, 1, 10, 11, 1e6), { k: 2, weights: [1, 1, 1, 1, 0] });
    expect([...centers]).toEqual([0.5, 10.5]);
    const points = blobs(90, 3, 3);
    const weights = someWeights(90);
    const init = points.slice(0, 3);
    const weighted = await onCpu(name, points, { init, weights });
    expectFields(await onCpu(name, copies(points, weights), { init }), weighted, ['centers']);
  });

  test('when cut short, gives the labels of the centres that it returns', async () => {
    const points = table(10, 1, (i) => i);
    const result = await expectReference(name, points, {
      init: line(0, 1),
      maxIterations: 1,
      mergeDistance: 0,
    });
    expect(result).toMatchObject({ iterations: 1, converged: false });
    expect((await predict(result, points)).labels).toEqual(result.labels);
  });

  test('stops on an abort', async () => {
    const controller = new AbortController();
    const onProgress = (done) => done > 0.3 && controller.abort('enough');
    await expect(onCpu(name, uniform(200, 2), { k: 5, signal: controller.signal, onProgress })).rejects.toBe(
      'enough',
    );
  });

  test.each([
    [{}, /k is required/],
    [{ k: 4 }, /not 4/],
    [{ k: 2, mergeDistance: -1 }, /mergeDistance .* not -1/],
    [{ k: 2, [THRESHOLDS[name][1]]: Number.NaN }, /not NaN/],
    [{ k: 2, restarts: 2 }, /no option "restarts"/],
    [{ init: [[0, 1]] }, /2 columns/],
    ...['cosine', 'correlation', 'haversine'].map((metric) => [
      { k: 2, metric },
      new RegExp(`metric "${metric}"`),
    ]),
  ])('refuses %j', (options, message) => expectRefused(onCpu(name, line(0, 1, 2), options), message));
});

async function centersOf(name, points, options) {
  return [...(await expectReference(name, points, options)).centers];
}

describe('MacQueen’s thresholds', () => {
  test('only a row beyond newClusterDistance starts a cluster', async () => {
    const from = (newClusterDistance) => ({ init: line(0), mergeDistance: 0, newClusterDistance });
    expect(await centersOf('macqueen', line(0, 4), from(4))).toEqual([2]);
    expect(await centersOf('macqueen', line(0, 4), from(3.9))).toEqual([0, 4]);
  });

  test('only centres under mergeDistance merge, by weight', async () => {
    const from = (mergeDistance) => ({ k: 2, weights: [3, 1], mergeDistance, newClusterDistance: Infinity });
    expect(await centersOf('macqueen', line(0, 4), from(4))).toEqual([0, 4]);
    expect(await centersOf('macqueen', line(0, 4), from(4.1))).toEqual([1]);
  });

  test('without either, each pass lowers the scatter', async () => {
    const points = uniform(150, 2);
    const options = { init: points.slice(0, 6), mergeDistance: 0, newClusterDistance: Infinity };
    const { iterations } = await onCpu('macqueen', points, options);
    expect(iterations).toBeGreaterThan(3);
    for (let maxIterations = 1, before = Infinity; maxIterations < iterations; maxIterations++) {
      const { labels, centers } = await onCpu('macqueen', points, { ...options, maxIterations });
      const scatter = points
        .flatMap((row, i) => row.map((x, c) => (x - centers[2 * labels[i] + c]) ** 2))
        .reduce((a, b) => a + b);
      expect(scatter).toBeLessThan(before);
      before = scatter;
    }
  });
});

describe('ISODATA’s steps', () => {
  const pairs = line(0, 1, 10, 11);

  test('a cluster splits only above splitDeviation', async () => {
    const from = (splitDeviation) => ({ k: 2, init: line(0), splitDeviation, mergeDistance: 0 });
    expect(await centersOf('isodata', line(0, 10), from(5))).toEqual([5]);
    expect(await centersOf('isodata', line(0, 10), from(4.9))).toEqual([0, 10]);
  });

  test('the last iteration does not split', async () => {
    expect(
      await centersOf('isodata', pairs, { k: 2, init: line(0), splitDeviation: 1, maxIterations: 1 }),
    ).toEqual([5.5]);
  });

  test('light clusters are deleted, but never the last', async () => {
    const points = [...pairs, [30]];
    const options = { init: line(0, 10, 30), splitDeviation: Infinity, mergeDistance: 0 };
    expect(await centersOf('isodata', points, { ...options, minClusterSize: 2 })).toEqual([0.5, 17]);
    expect(await centersOf('isodata', points, { ...options, minClusterSize: 9 })).toEqual([10.4]);
  });

  test('an iteration merges at most maxMerges pairs', async () => {
    const options = { init: pairs, mergeDistance: 2, maxIterations: 2 };
    expect(await centersOf('isodata', pairs, { ...options, maxMerges: 0 })).toEqual([0, 1, 10, 11]);
    expect(await centersOf('isodata', pairs, { ...options, maxMerges: 1 })).toEqual([0.5, 10, 11]);
    expect(await centersOf('isodata', pairs, options)).toEqual([0.5, 10.5]);
  });

  test('it splits its way from one centre to four blobs', async () => {
    const [{ points, labels }] = fourBlobs(1);
    const options = { k: 4, init: [points[0]], splitDeviation: 2e-6, mergeDistance: 4e-6 };
    const result = await expectReference('isodata', points, options, true);
    expect(reference.adjustedRand(result.labels, labels)).toBe(1);
  });
});
