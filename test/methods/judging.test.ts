import { describe, expect, test } from 'vitest';
import { perform } from '../../src/backend/call.ts';
import { adjustedRand } from '../../src/index.ts';
import { exactSilhouettes, roughSilhouettes } from '../../src/methods/mean-distances/silhouettes.ts';
import * as reference from '../../src/reference/index.ts';
import { readSpace } from '../../src/space/space.ts';
import { BACKENDS, expectClose, expectRefused, onCpu } from '../support/backends.ts';
import { HARD_PAIRS } from '../support/centers.ts';
import { ALL_CASES, integers, line, table, uniform } from '../support/data.ts';

/** Two large clusters, one small, one row alone, some noise, and a gap in the numbers. */
const someLabels = (points) =>
  points.map((_, row) => (row === 5 ? 6 : row % 11 === 0 ? -1 : row % 13 === 0 ? 4 : row % 2));

describe.each(BACKENDS)('on %s', (backend, call) => {
  test.each(ALL_CASES)(
    'silhouettes and representatives are the reference’s on %s',
    async (_, points, metric) => {
      const labels = someLabels(points);
      const result = await call('silhouette', points, labels, { metric });
      const expected = reference.silhouette(points, labels, { metric });
      expect(result.backend).toBe(backend);
      expectClose([result.mean, ...result.values], [expected.mean, ...expected.values], 0, 1e-5);
      for (const grouping of [labels, labels.map(() => 0)]) {
        expect(await call('representatives', points, grouping, { metric })).toEqual(
          reference.representatives(points, grouping, { metric }),
        );
      }
    },
  );

  test.each([...HARD_PAIRS, ['widest', line(-1.1e308, -9e307, 9e307, 1.1e308)]])(
    'silhouettes of two %s pairs',
    async (_, points) => {
      const [outer, inner] = points[3][0] > 1e308 ? [1 - 2 / 21, 1 - 2 / 19] : [1 - 1 / 10.5, 1 - 1 / 9.5];
      const { values } = await call('silhouette', points, [7, 7, 2e9, 2e9], {});
      expectClose(values, [outer, inner, inner, outer], 1e-5);
    },
  );

  test('a lone row scores 0 and counts; noise scores 0 and does not; equal rows score 0', async () => {
    const { mean, values } = await call('silhouette', line(0, 1, 4, 2), [0, 0, 1, -1], {});
    expectClose([mean, ...values], [(3 / 4 + 2 / 3) / 3, 3 / 4, 2 / 3, 0, 0], 1e-5);
    expect((await call('silhouette', line(3, 3, 3, 3), [0, 0, 1, 1], {})).mean).toBe(0);
  });

  test('representatives come most central first, and the lowest on a tie', async () => {
    const points = line(0, 1, 2, 9, 50, 51, 70);
    expect(await call('representatives', points, [0, 0, 0, 0, 2, 2, -1], { count: 3 })).toEqual([
      [1, 2, 0],
      [],
      [4, 5],
    ]);
    expect(await call('representatives', line(0, 1), [-1, -1], {})).toEqual([]);
  });
});

test.each(ALL_CASES)(
  'the rough mean silhouette is within its bound of the exact on %s',
  async (_, points, metric) => {
    const labels = Int32Array.from(someLabels(points));
    const space = readSpace(points, metric);
    const { rough, exact } = await perform({}, 0, async (call) => ({
      rough: await roughSilhouettes(space, labels, call),
      exact: await exactSilhouettes(space, labels, call),
    }));
    expectClose(exact.mean, reference.silhouette(points, labels, { metric }).mean, 0, 1e-9);
    expectClose(rough.values, exact.values, 0, rough.error);
    expect(rough.error).toBeLessThan(1e-3);
  },
);

test.each([
  ['silhouette', [0, 0, -1], {}, /at least 2 clusters, not 1/],
  ['silhouette', [0, 1, 2], {}, /fewer clusters than rows/],
  ['silhouette', [0, 1], {}, /2 labels for 3 rows/],
  ['silhouette', [0, 1, 0.5], {}, /row 2 is 0.5/],
  ['representatives', [0, -2, 0], {}, /row 1 is -2/],
  ['representatives', [0, 1, 1], { count: 0 }, /count .* not 0/],
  ['representatives', [0, 1, 1], { size: 2 }, /no option "size"/],
])('%s refuses %j with %j', (name, labels, options, message) =>
  expectRefused(onCpu(name, uniform(3, 2), labels, options), message),
);

describe('adjustedRand', () => {
  test('is the reference’s', () => {
    for (let seed = 0; seed < 200; seed++) {
      const [a, b] = integers(2, 1 + (seed % 40), 1 + (seed % 7), seed);
      expect(adjustedRand(a, b)).toBe(reference.adjustedRand(a, b));
    }
  });

  test('takes any values as labels', () => {
    expect(adjustedRand(['b', 'b', null, 1, '1'], Int32Array.of(-1, -1, 0, 9, 2))).toBe(1);
    expect(adjustedRand([0, 0, 1, 1], [0, 0, 1, 2])).toBe(4 / 7);
    expect(adjustedRand([0, 0, 0], [0, 1, 2])).toBe(0);
  });

  test('is exact for 200,000 rows, however many labels they have', () => {
    const [a, b, alone] = table(3, 200_000, (which, i) => [i % 2, Math.floor(i / 2) % 2, i][which]);
    expectClose(adjustedRand(a, b), -1 / 199_998, 1e-15);
    expect(adjustedRand(alone, alone)).toBe(1);
  });

  test.each([
    [[0, 1], [0], /2 labels, but b has 1/],
    [[], [], /no labels/],
    [[0, Number.NaN], [0, 1], /a row 1 is NaN/],
    [[0], { labels: [0] }, /b must be an array/],
  ])('refuses %j against %j', (a, b, message) => expectRefused(async () => adjustedRand(a, b), message));
});
