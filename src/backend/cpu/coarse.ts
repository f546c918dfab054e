// The host's side of assembly/coarse.ts, which makes *coarse* copies of points: rounded to 16-bit integers.
import { COARSE_RADIUS } from '../../base/kernel-constants.ts';
import { LANES, type Packed, padded } from '../contract.ts';
import type { Code, Core } from './core.ts';

const SAMPLE_SIZE = 64;

/** A scale that brings nearly all the points within `COARSE_RADIUS`, estimated from a sample. */
export function coarseScale(
  { size, dimensions }: Omit<Packed, 'values'>,
  coordinate: (point: number, column: number) => number,
): number {
  const squares = new Float64Array(SAMPLE_SIZE).map((_, s) => {
    let sum = 1;
    for (let c = 0; c < dimensions; c++) sum += coordinate(Math.floor((s * size) / SAMPLE_SIZE), c) ** 2;
    return sum;
  });
  return Math.fround(COARSE_RADIUS / (1.5 * Math.sqrt(squares.sort()[Math.floor(0.95 * SAMPLE_SIZE)])));
}

/** `columns` rounded up to whole SIMD vectors of 4. */
export function inVectors(columns: number): number {
  return 4 * Math.ceil(columns / 4);
}

/** Makes two copies of the packed points at `address`, one coarse and one row-major, and returns their addresses. */
export function putCopies(
  core: Core,
  code: Code<'coarsen' | 'toRows'>,
  address: number,
  { size, dimensions }: Packed,
  scale: number,
): [number, number] {
  const coarse = core.allocate(4 * padded(size) * ((dimensions + 3) >> 1));
  const rows = core.allocate(4 * padded(size) * inVectors(dimensions));
  code.coarsen(address, padded(size) / LANES, dimensions, scale, coarse);
  code.toRows(address, size, dimensions, rows);
  return [coarse, rows];
}
