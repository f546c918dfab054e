import { describe, expect, test } from 'vitest';
import { typicalLength } from '../../demo/explore/worker/lengths.ts';
import { namingControls } from '../../demo/explore/worker/wording.ts';
import type { Metric } from '../../src/base/types.ts';
import { framing, viewsOf } from '../../src/table/describe/framing.ts';
import { markOf, marksApart } from '../../src/table/describe/marks.ts';
import { project } from '../../src/table/describe/projection.ts';
import { readRecords } from '../../src/table/fields.ts';
import { prepare } from '../../src/table/index.ts';
import { selectFeatures } from '../../src/table/prepare/features.ts';

async function positionsOf(
  rows: number[][],
  columns: string[],
  metric: Metric = 'euclidean',
): Promise<number[]> {
  const table = readRecords(rows.map((row) => Object.fromEntries(columns.map((name, c) => [name, row[c]]))));
  return Array.from((await project(selectFeatures(table, { columns, metric, scale: 'none' }))).positions);
}

describe('the projection', async () => {
  test('puts no seam between places astride the 180th meridian', async () => {
    expect(
      await positionsOf(
        [
          [0, 179],
          [0, -179],
        ],
        ['lat', 'lon'],
        'haversine',
      ),
    ).toEqual([179, 0, 181, 0]);
  });

  test('puts latitude upwards', async () => {
    expect(await positionsOf([[50, 10]], ['Latitude', 'Longitude'])).toEqual([10, 50]);
    expect(await positionsOf([[50, 10]], ['pickup_lat', 'pickup_lon'])).toEqual([10, 50]);
    expect(await positionsOf([[50, 10]], ['pickupLat', 'pickupLon'])).toEqual([10, 50]);
    expect(await positionsOf([[50, 10]], ['latency', 'flat'])).toEqual([50, 10]);
    expect(await positionsOf([[50, 10]], ['width', 'height'])).toEqual([50, 10]);
  });

  test.each([1, 1e-200, 1e200])('keeps the distances in a slanted plane, at scale %d', async (scale) => {
    // The corners of a 9 x 3 rectangle.
    const corners = [0, 1, 2, 3].map((corner) =>
      [3, 6, 6].map((long, axis) => scale * (7 + (corner & 1) * long + (corner >> 1) * [2, 1, -2][axis])),
    );
    const [x0, y0, x1, y1, x2, y2] = (await positionsOf(corners, ['a', 'b', 'c'])).map(
      (value) => value / scale,
    );
    const sides = [x1 - x0, y1 - y0, x2 - x0, y2 - y0].map(Math.abs);
    expect(sides).toEqual([9, 0, 0, 3].map((side) => expect.closeTo(side, 9)));
  });

  test("gives each column's axis its own scale", async () => {
    const points = { data: Float64Array.of(1, 2), dimensions: 2 };
    const scaling = [50, 10].map((offset) => ({ offset, unit: 2 }));
    expect(
      (await project({ points, recipe: { columns: ['lat', 'lon'], scaling, metric: 'euclidean' } })).axes,
    ).toEqual([
      { title: 'lon', scale: scaling[1] },
      { title: 'lat', scale: scaling[0] },
    ]);
  });

  test.each(['cosine', 'correlation'] as const)('puts parallel rows together under %s', async (metric) => {
    const rows = [1, 8].map((length) => [length, 2 * length, 4 * length]);
    const positions = await positionsOf([...rows, [3, 1, 2]], ['a', 'b', 'c'], metric);
    expect(positions.slice(2, 4)).toEqual(positions.slice(0, 2));
    expect(positions.slice(4)).not.toEqual(positions.slice(0, 2));
  });

  test('draws equal rows in the middle of the canvas', async () => {
    const positions = Float64Array.from(await positionsOf(Array(2).fill([1, 2, 3]), ['a', 'b', 'c']));
    expect(Array.from(framing(viewsOf(positions).whole, 400, 200)(positions))).toEqual([200, 100, 200, 100]);
  });
});

test('the bulk has a view of its own only when a far point would shrink it', () => {
  const positions = new Float64Array(200).map((_, at) => at >> 1);
  expect(viewsOf(positions).bulk).toBeUndefined();
  const { whole, bulk } = viewsOf(positions.with(198, 1e6));
  expect(whole[0]).toEqual({ middle: 5e5, half: 5e5 });
  expect(bulk?.[0].middle).toBe(49.5);
  expect(bulk?.[0].half).toSatisfy((half: number) => half > 49.5 && half < 60);
});

test('noise and the first 28 clusters each have a mark of their own', () => {
  const marks = Array.from({ length: 29 }, (_, index) => JSON.stringify(markOf(index - 1)));
  expect(new Set(marks).size).toBe(29);
});

test('a starting length follows the scale of the data, and not its copies', () => {
  const line = Float32Array.from({ length: 100 }, (_, at) => 10 * at);
  const spans = ['neighbors', 'radius', 'diameter'] as const;
  expect(spans.map((span) => typicalLength(span, line, 100))).toEqual([60, 200, 400]);
  expect(typicalLength('radius', line.fill(0, 0, 50), 100)).toBe(500);
  expect(typicalLength('neighbors', new Float32Array(1), 1)).toBe(0);
});

test.each([
  ['2019,2020\n1,2\n3,4\n', 'set “First line”', undefined],
  ['x;y\n1,234;5\n2,500;6\n', 'set “Decimal mark”', undefined],
  ['x\n1\ntwo\n3\n', 'untick columns', undefined],
  ['name\na\nb\n', 'untick columns', undefined],
  ['a,b,c\n1,2,3\n', 'untick columns', 'haversine'],
] as const)('the error for %j names a control, and no flag', async (contents, remedy, metric) => {
  const shown = await prepare(new TextEncoder().encode(contents), { metric }).catch(({ message }: Error) =>
    namingControls(message),
  );
  expect(shown).toContain(remedy);
  expect(shown).not.toContain('--');
});

test('advice to leave out a flag names its control', () => {
  expect(namingControls('the file is JSON Lines (leave out --records)')).toMatch(
    /^the file is JSON Lines; set “JSON rows field”/,
  );
});

test('messages name controls', () => {
  expect(namingControls('minClusterSize must be 2, not "maxDiameter"')).toBe(
    '“Min cluster size” must be 2, not "maxDiameter"',
  );
  expect(namingControls('line 3 has 1 cell; make them equal (or give --delimiter)')).toBe(
    'line 3 has 1 cell; set “Delimiter” under “Weights and format”',
  );
});

test('clusters that touch get different colours', () => {
  const labels = Int32Array.from([0, 7, 1, 2, 3, 4, 5, 6]);
  const positions = Float64Array.from([0, 0.1, 3, 6, 9, 12, 15, 18].flatMap((x) => [x, 0]));
  const marks = marksApart(positions, labels, 8, [
    { middle: 9, half: 9 },
    { middle: 0, half: 0 },
  ]);
  expect([marks[7] % 7 === marks[0] % 7, new Set(marks).size]).toEqual([false, 8]);
});
