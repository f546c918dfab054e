// The host's side of assembly/coarse.ts.
import { COARSE_RADIUS } from '../../base/kernel-constants.ts';
import { LANES, type Packed, padded } from '../contract.ts';
import type { Code, Core } from './core.ts';

const SAMPLE = 64;

/** The scale that brings nearly all of `size` points inside the ball. */
export function coarseScale(
  { size, dimensions }: Omit<Packed, 'values'>,
  coordinate: (point: number, column: number) => number,
): number {
  const squares = new Float64Array(SAMPLE).map((_, s) => {
    let sum = 1;
    for (let c = 0; c < dimensions; c++) sum += coordinate(Math.floor((s * size) / SAMPLE), c) ** 2;
    return sum;
  });
  return Math.fround(COARSE_RADIUS / (1.5 * Math.sqrt(squares.sort()[Math.floor(0.95 * SAMPLE)])));
}

/** Columns, rounded up to whole vectors. */
export function inVectors(columns: number): number {
  return 4 * Math.ceil(columns / 4);
}

/** The addresses of two copies of the points at `address`: a coarse one, and one by rows. */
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
