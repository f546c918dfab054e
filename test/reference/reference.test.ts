import { describe, expect, it } from 'vitest';
import type { Metric } from '../../src/base/types.ts';
import { distances, dualSpanningTree, spanningTree, treeCut } from '../../src/reference/index.ts';
import { integers, line, uniform } from '../support/data.ts';

const METRES_A_DEGREE = (6_371_008.8 * Math.PI) / 180;

function between(a: number[], b: number[], metric?: Metric): number {
  return distances([a], { to: [b], metric }).data[0];
}

describe('reference distances', () => {
  it('lays the matrix out by rows, from points in either form', () => {
    const matrix = distances({ data: Float32Array.of(0, 10), dimensions: 1 }, { to: line(1, 2, 4) });
    expect(matrix).toEqual({ data: Float64Array.of(1, 2, 4, 9, 8, 6), rows: 2, columns: 3 });
  });

  it.each([1, 1e200, 1e-200])('keeps Euclidean and quadratic lengths in units of %d', (unit) => {
    const quadratic = [
      [2, 1],
      [1, 3],
    ];
    expect(between([0, 0], [3 * unit, 4 * unit]) / unit).toBeCloseTo(5, 14);
    expect(between([0, 0], [unit, 2 * unit], { quadratic }) / unit).toBeCloseTo(Math.sqrt(18), 14);
  });

  it('gives 1 - cos, with its digits at small angles', () => {
    expect(between([0.1, 0.2, 0.3], [0.1, 0.2, 0.3], 'cosine')).toBe(0);
    expect(between([1e300, 0], [1e-300, 1e-300], 'cosine')).toBeCloseTo(1 - Math.SQRT1_2, 14);
    expect(between([1, 0], [1, 1e-10], 'cosine') / 5e-21).toBeCloseTo(1, 14);
  });

  it('gives 1 - r, wherever the rows lie', () => {
    expect(between([1, 2, 3], [30, 20, 10], 'correlation')).toBeCloseTo(2, 14);
    expect(between([1, 2, 3], [1e15 + 1, 1e15 + 3, 1e15 + 2], 'correlation')).toBeCloseTo(0.5, 14);
  });

  it('gives arcs across the date line, at a pole, and when tiny or nearly antipodal', () => {
    const degrees = (a: number[], b: number[]): number => between(a, b, 'haversine') / METRES_A_DEGREE;
    expect(degrees([0, 179.9], [0, -179.9])).toBeCloseTo(0.2, 12);
    expect(degrees([90, 10], [90, -70])).toBe(0);
    expect(degrees([50, 7], [50 + 2 ** -30, 7]) * 2 ** 30).toBeCloseTo(1, 14);
    expect(degrees([30, 0], [-30 + 1e-7, 180])).toBeCloseTo(180 - 1e-7, 12);
  });

  it('names a bad row', () => {
    expect(() => between([1, Number.NaN], [1, 1])).toThrow(/row 0, column 1/);
    expect(() => distances([[1, 2], [1]])).toThrow(/row 1, column 1/);
    expect(() => between([0, 0], [1, 1], 'cosine')).toThrow(/row 0 is a zero vector/);
    expect(() => between([2, 2], [1, 2], 'correlation')).toThrow(/row 0 is constant/);
    expect(() => between([120, 0], [0, 0], 'haversine')).toThrow(/row 0 has latitude 120/);
  });
});

describe('reference spanningTree', () => {
  it('counts zero as a length, and breaks ties by the lower rows', () => {
    const { from, to, lengths } = spanningTree({ data: [5, 5, 9, 9, 5, 5], dimensions: 2 });
    expect([...from, ...to]).toEqual([0, 0, 2, 1]);
    expect([...lengths]).toEqual([0, Math.sqrt(32)]);
  });

  it('equals the dual construction, with and without ties', () => {
    for (let seed = 1; seed <= 20; seed++) {
      for (const points of [uniform(seed, 3, seed), integers(seed, 2, 3, seed)]) {
        expect(dualSpanningTree(points)).toEqual(spanningTree(points));
      }
    }
  });
});

describe('reference treeCut', () => {
  it('finds that the longest edge is not always the best', () => {
    const points = line(0, 3, 7, 9);
    expect(treeCut(points, { k: 2 })).toMatchObject({ labels: Int32Array.of(0, 1, 1, 1), objective: 0 });
    expect(treeCut(points, { k: 2, criterion: 'longest' })).toMatchObject({
      labels: Int32Array.of(0, 0, 1, 1),
      cuts: Int32Array.of(2),
      objective: 1,
    });
  });

  it('meets a floor or refuses it', () => {
    const tree = spanningTree(line(0, 1, 2, 4, 100));
    // F is 1 + 49 - 1 here, against 1 + 96 - 2 for the only other legal cut.
    expect([...treeCut(tree, { k: 2, minClusterSize: 2 }).labels]).toEqual([0, 0, 1, 1, 1]);
    expect(() => treeCut(tree, { k: 2, minClusterSize: 3 })).toThrow(/greatest possible is 2/);
    expect(() => treeCut(tree, { k: 6 })).toThrow(/not 6/);
  });
});
