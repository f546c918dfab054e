import { describe, expect, test } from 'vitest';
import * as forel from '../../src/index.ts';
import * as reference from '../../src/reference/index.ts';
import { Sample } from '../../src/reference/sample.ts';
import {
  BACKENDS,
  expectClose,
  expectRefused,
  onBoth,
  onBothUnlessRoutine,
  onCpu,
} from '../support/backends.ts';
import { expectSameRun, HARD_PAIRS, inTurn, someWeights, withSteps } from '../support/centers.ts';
import { ALL_CASES, FORM, integers, line, mapCells, table, UNTIED_CASES, uniform } from '../support/data.ts';

async function expectReference(points, options, run = onBoth) {
  // A given start needs no kernel.
  const result = await (options.initialLabels
    ? onCpu('minSum', points, options)
    : run('minSum', [points, options]));
  const expected = reference.minSum(points, options);
  expectSameRun(result, expected);
  expectClose(result.objective, expected.objective);
  return result;
}

describe('whole runs are the reference’s', () => {
  test.each(ALL_CASES)('on %s', async (input, points, metric) => {
    const run = onBothUnlessRoutine(input);
    await expectReference(points, { k: 4, metric }, run);
    await expectReference(points, { k: 3, metric, weights: someWeights(points.length), seed: 5 }, run);
    await expectReference(points, { initialLabels: inTurn(points, 7), metric }, run);
  });
  test.each([1, 2, 255, 256, 257])('on %i rows', (n) =>
    expectReference(uniform(n, 2, n), { k: Math.min(n, 3) }),
  );

  test('on small integers, where ties abound', async () => {
    for (let seed = 0; seed < 150; seed++) {
      const points = mapCells(integers(14, 3, 3, seed), (x) => x + (seed % 2) * 1.7e9);
      const metric = seed % 3 ? undefined : { quadratic: FORM };
      const weights = seed % 5 ? undefined : someWeights(14, seed);
      await expectReference(points, { initialLabels: inTurn(points, 2 + (seed % 7)), metric, weights });
    }
  });

  test.each([1e9, 1e100])('after an outlier at %d leaves a group', async (far) => {
    const points = [[far], ...uniform(60, 1), [1.5 * far]];
    const { sizes } = await expectReference(points, { initialLabels: [...inTurn(points.slice(1), 2), 2] });
    expect(sizes[2]).toBe(2);
  });

  test('with weights from 1e-30 to 1e30', async () => {
    const points = uniform(61, 2);
    const weights = points.map((_, row) => 10 ** (((row * 7) % 61) - 30));
    await expectReference(points, { initialLabels: inTurn(points, 20), weights });
  });

  test('when cut short', async () => {
    const points = uniform(100, 2);
    const result = await expectReference(points, { initialLabels: inTurn(points, 4), maxIterations: 1 });
    expect(result).toMatchObject({ iterations: 1, converged: false });
  });
});

describe.each(BACKENDS)('on %s', (_, call) => {
  test('{0..9}, {15} ends as {2..9}, {0, 1, 15}', async () => {
    const points = [...table(10, 1, (i) => i), [15]];
    const result = await call('minSum', points, { initialLabels: points.map(([x]) => Number(x === 15)) });
    expect([...result.labels]).toEqual([1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
    expect(result).toMatchObject({ objective: 8 * 42 + 1 + 225 + 196, converged: true });
  });

  test.each(HARD_PAIRS)('two %s pairs are parted', async (_, points, unit) => {
    for (const options of [{ k: 2 }, { initialLabels: [0, 1, 1, 1] }]) {
      const { labels, objective } = await call('minSum', points, options);
      expect([...labels]).toEqual([0, 0, 1, 1]);
      expectClose(objective, 2 * unit ** 2);
    }
  });

  test('an outlier does not blind it, and one of weight 0 does not count', async () => {
    const points = line(0, 1, 10, 11, 1e9);
    expect([...(await call('minSum', points, { k: 3 })).labels]).toEqual([0, 0, 1, 1, 2]);
    const { labels, objective } = await call('minSum', points, { k: 2, weights: [3, 1, 1, 2, 0] });
    expect([...labels, objective]).toEqual([0, 0, 1, 1, 1, 3 + 2]);
  });

  test('a tie goes to the lowest group, and a group that empties is dropped', async () => {
    const { labels } = await call('minSum', line(1, 1, 1, 2, 2, 2), { initialLabels: [0, 1, 1, 4, 4, 4] });
    expect([...labels]).toEqual([0, 0, 0, 1, 1, 1]);
    expect([...(await call('minSum', line(1, 1, 1, 2, 2, 2), { k: 3 })).sizes]).toEqual([3, 3]);
  });

  test('an objective past float64 is refused, and far rows without one are not', async () => {
    await expectRefused(call('minSum', line(-1e308, -9e307, 9e307, 1e308), { k: 2 }), /objective overflows/);
    expect((await call('minSum', line(-1e308, -1e308, 1e308, 1e308), { k: 2 })).objective).toBe(0);
  });
});

test('ties that rounding blurs do not keep it going', async () => {
  for (let seed = 0; seed < 300; seed++) {
    const points = mapCells(integers(24, 2, 4, seed), (x) => 0.1 * x + 0.7);
    const { converged } = await onCpu('minSum', points, { initialLabels: inTurn(points, 2 + (seed % 9)) });
    expect(converged, `seed ${seed}`).toBe(true);
  }
});

test.each(UNTIED_CASES)('onStep shows each move lowering the objective on %s', async (_, all, metric) => {
  const points = all.slice(0, 80);
  const options = { initialLabels: inTurn(points, 7), metric };
  const { result, steps } = await withSteps(forel, 'cpu', 'minSum', points, options);
  expect(steps[0]).toMatchObject({ iteration: 0, row: -1, labels: Int32Array.from(options.initialLabels) });
  expect(steps.at(-1)).toMatchObject({ labels: result.labels, objective: result.objective });
  const { rows, measure } = new Sample(points, { metric });
  for (const [i, { labels, row, objective }] of steps.slice(1).entries()) {
    expect([...labels.keys()].filter((other) => labels[other] !== steps[i].labels[other])).toEqual([row]);
    // The gain is taken by itself, since it can be under the objective's last place.
    const [before, after] = [steps[i].labels[row], labels[row]].map((group) =>
      rows.reduce((sum, other, j) => sum + (labels[j] === group ? measure.square(rows[row], other) : 0), 0),
    );
    expect(after).toBeLessThan(before);
    expectClose(objective + (before - after), steps[i].objective, 1e-9);
  }
});

test('an abort from onStep stops it', async () => {
  const controller = new AbortController();
  const options = { k: 3, signal: controller.signal, onStep: () => controller.abort('enough') };
  await expect(onCpu('minSum', uniform(50, 2), options)).rejects.toBe('enough');
});

test.each([
  [{ k: 4 }, /not 4/],
  [{ initialLabels: [0, 1] }, /2 labels for 3 rows/],
  [{ k: 2, init: line(0, 1) }, /no option "init"/],
  [{ k: 2, maxIterations: 0 }, /not 0/],
])('%j is refused', (options, message) => expectRefused(onCpu('minSum', line(0, 1, 2), options), message));
