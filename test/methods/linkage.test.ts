import { describe, expect, test } from 'vitest';
import { cutDendrogram, linkage, toHierarchy } from '../../src/index.ts';
import * as reference from '../../src/reference/index.ts';
import { betweenOf } from '../../src/reference/linkage.ts';
import scipy from '../fixtures/linkages.json' with { type: 'json' };
import { BACKENDS, expectClose, expectRefused } from '../support/backends.ts';
import { inPageModule } from '../support/browser.ts';
import { crampedMerges } from '../support/cramped.ts';
import {
  blobs,
  integers,
  line,
  mapCells,
  TIED_CASES,
  table,
  UNTIED_CASES,
  uniform,
} from '../support/data.ts';
import { expectMerges, heights, onEach, radial } from '../support/merges.ts';

const power = (exponent) => ({ method: 'power', exponent });
const PLAIN = ['ward', 'single', 'complete', 'average'].map((method) => ({ method }));
const METHODS = [...PLAIN, power(2), power(0)];

async function expectReference(input, options) {
  expectMerges(await onEach(input, options), reference.linkage(input, options), options);
}

/** Where rounding may tip a tie: each merge must be a nearest pair of its time, to within rounding. */
function expectBestSteps(points, options, { merges }) {
  const [size, between] = betweenOf(points, options);
  const clusters = new Map(Array.from({ length: size }, (_, row) => [row, [row]]));
  const known = new Map();
  const distance = (a, b) => {
    const key = a * 2 * size + b;
    if (!known.has(key)) known.set(key, between(clusters.get(a), clusters.get(b)).length);
    return known.get(key);
  };
  for (let step = 0; step < size - 1; step++) {
    const [a, b, height] = merges.subarray(4 * step);
    let least = Infinity;
    for (const x of clusters.keys())
      for (const y of clusters.keys()) if (x < y) least = Math.min(least, distance(x, y));
    expectClose(distance(a, b), least, 1e-12);
    expectClose(height, least, 1e-5);
    clusters.set(size + step, [...clusters.get(a), ...clusters.get(b)]);
    clusters.delete(a);
    clusters.delete(b);
  }
}

describe.each(METHODS)('linkage %o', (method) => {
  test.each(UNTIED_CASES)('gives the reference’s merges on %s', (_, points, metric) =>
    expectReference(points.slice(-100), { ...method, metric }),
  );

  test.each(TIED_CASES)('agrees between backends, with best steps, on %s', async (_, all) => {
    const points = all.slice(0, 90);
    if (/single|complete/.test(method.method)) await expectReference(points, method);
    else expectBestSteps(points, method, await onEach(points, method));
  });

  test.each([1, 2, 3, 17, 18])('handles %i points', (n) => expectReference(uniform(n, 2), method));

  test('counts copies', () => {
    const distinct = uniform(30, 2);
    return expectReference(
      integers(150, 1, 30).map(([i]) => distinct[i]),
      method,
    );
  });
});

test.each([-400, -3, -0.01, 1e-9, 0.1, 0.5, 30, 1e6, Infinity, -Infinity])(
  'the power mean takes r = %d',
  (r) => expectReference(blobs(200, 3, 2, 2), power(r)),
);

describe('with more clusters than cached rows', () => {
  test.each([
    ['noise', uniform(700, 24), 1],
    ['noise', uniform(700, 24), Infinity],
    ['a plane', uniform(900, 2), 1],
    ['one growing cluster', radial(300), 2],
  ])('rows that are dropped and listed change no merge on %s %#', async (_, points, exponent) => {
    const expected = await crampedMerges('cpu', points, exponent, undefined);
    const [cpu, gpu] = await Promise.all([
      crampedMerges('cpu', points, exponent, 3000),
      inPageModule('cramped.ts', 'crampedMerges', 'webgpu', points, exponent, 3000),
    ]);
    expect(cpu.pairs).not.toBe(expected.pairs);
    for (const { rows, heights } of [cpu, gpu]) {
      expect(rows).toEqual(expected.rows);
      expectClose(heights, expected.heights, 1e-5);
    }
  });

  test('the backends agree on a grid', async () => {
    const grid = table(2500, 2, (i, c) => 0.1 * (c ? i % 50 : Math.floor(i / 50)));
    for (const options of PLAIN) await onEach(grid, options);
  });
});

test.each([2, 20])('Ward’s rounds hold on 400 rows of %i', (d) =>
  expectReference(blobs(400, d, 9, 3), { method: 'ward' }),
);

test.each(scipy.cases)('SciPy agrees under $metric', async ({ points, metric, linkages }) => {
  for (const [method, expected] of Object.entries(linkages)) {
    expectMerges(await onEach(points, { method, metric }), expected, { method });
  }
});

describe('a condensed matrix', () => {
  test.each(METHODS.slice(1))('gives the reference’s merges under %o', (method) =>
    expectReference({ condensed: uniform(780, 1).flat(), size: 40 }, method),
  );

  test.each(['single', 'complete'])('breaks ties like the reference under %s', (method) =>
    expectReference({ condensed: Float32Array.from(integers(780, 1, 4).flat()), size: 40 }, { method }),
  );

  test.each([
    [0, [1e300, 1e300, 1e-300], 1e100],
    [1e-15, [1e-300, 1e-300, 1e300], 1e-100],
  ])('has a mean at r = %d of lengths whose ratio is past float64', async (r, [a, b, c], mean) => {
    const condensed = [1e-305, 1e-305, a, 1e-305, b, c];
    expectClose(heights((await linkage({ condensed, size: 4 }, power(r))).merges)[2], mean, 1e-5);
  });

  test.each([
    [{ condensed: [1, 2, 3], size: 3 }, {}, /"ward" needs points/],
    [{ condensed: [1, 2], size: 3 }, { method: 'single' }, /3 values for 3 rows, not 2/],
    [{ condensed: [1, 2, -1], size: 3 }, { method: 'single' }, /row 1, column 2 is -1/],
    [{ condensed: [1], size: 2 }, { method: 'single', metric: 'cosine' }, /metric cannot/],
    [line(1, 2), { method: 'power' }, /needs a number as its exponent/],
    [line(1, 2), { exponent: 2 }, /not "ward"/],
  ])('is refused when it is wrong, %#', (input, options, message) =>
    expectRefused(linkage(input, options), message),
  );

  test('averages lengths whose sum is past float64', () =>
    expectReference(
      { condensed: [1, 1.6e308, 1.5e308, 1.7e308, 1.4e308, 1.55e308], size: 4 },
      { method: 'average' },
    ));

  test('is refused past the limit', () =>
    expectRefused(
      linkage({ condensed: [], size: 46_342 }, { method: 'average' }),
      /limit of 20000/,
      'too-large',
    ));
});

describe.each(BACKENDS)('on %s', (_, call) => {
  test('0, 1, 5 has Ward heights 1 and 5.196', async () => {
    expectClose((await call('linkage', line(0, 1, 5), {})).merges, [0, 1, 1, 2, 2, 3, Math.sqrt(27), 3]);
  });

  test.each(METHODS)('%o parts two pairs at any scale, and beside an outlier', async (options) => {
    const cut = async (points, k) => [...cutDendrogram(await call('linkage', points, options), { k }).labels];
    for (const change of [
      (x) => x + 1.7e9,
      (x) => x * 1e20,
      (x) => x * 1e-25,
      (x) => x * 1e-300,
      (x) => x * 1e306,
    ]) {
      expect(await cut(mapCells(line(0, 1, 10, 11), change), 2)).toEqual([0, 0, 1, 1]);
    }
    for (const far of [1e9, 1e300]) expect(await cut(line(0, 1, 10, 11, far), 3)).toEqual([0, 0, 1, 1, 2]);
    await expectRefused(call('linkage', line(-1e308, -9e307, 9e307, 1e308), options), /overflows/);
  });
});

describe('a dendrogram', async () => {
  const tied = await linkage(line(0, 1, 2, 3), { method: 'single' });
  const random = await linkage(uniform(60, 2));

  test.each([1, 2, 3, 4])('of ties cuts into exactly %i', (k) =>
    expect(cutDendrogram(tied, { k }).sizes).toHaveLength(k),
  );

  test('cuts like the reference, and a height includes its boundary', () => {
    for (const [step, height] of heights(random.merges).entries()) {
      const expected = reference.cutDendrogram(random, { k: 59 - step });
      expect(cutDendrogram(random, { k: 59 - step })).toMatchObject(expected);
      expect(cutDendrogram({ merges: [...random.merges] }, { height })).toMatchObject(expected);
    }
  });

  test('nests its leaves in order, or down to a cut', () => {
    const leaves = (node) => node.children?.flatMap(leaves) ?? [node];
    expect(leaves(toHierarchy(random)).map((leaf) => leaf.id)).toEqual([...random.order]);
    const sizes = leaves(toHierarchy(random, { maxLeaves: 5 })).map((leaf) => leaf.size);
    expect(sizes.sort((a, b) => a - b)).toEqual([...cutDendrogram(random, { k: 5 }).sizes.sort()]);
  });

  test('is checked, with its cut', () => {
    expect(() => cutDendrogram(tied, {})).toThrow(/one of k and height/);
    expect(() => cutDendrogram(tied, { k: 5 })).toThrow(/not 5/);
    expect(() => cutDendrogram(tied, { height: -1 })).toThrow(/not -1/);
    expect(() => cutDendrogram({ merges: [0, 1, 1, 2, 0, 3, 1, 3] }, { k: 1 })).toThrow(/merge 1 joins 0/);
  });
});
