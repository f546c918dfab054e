import { LANES, offsetOf, type Packed, padded } from '../contract.ts';
import type { Machine } from './machine.ts';

const SAMPLE = 64;

export function squaredNorm({ dimensions, values }: Packed, point: number): number {
  let sum = 0;
  for (let c = 0, at = offsetOf(point, dimensions); c < dimensions; c++, at += LANES) sum += values[at] ** 2;
  return sum;
}

/** The scale that brings nearly all of `size` points inside the ball of assembly/coarse.ts. */
export function coarseScale({ code }: Machine, size: number, squareOf: (point: number) => number): number {
  const squares = Float64Array.from(
    { length: SAMPLE },
    (_, s) => 1 + squareOf(Math.floor((s * size) / SAMPLE)),
  );
  return Math.fround(code.RADIUS.value / (1.5 * Math.sqrt(squares.sort()[Math.floor(0.95 * SAMPLE)])));
}

/** The address of a coarse copy of the points at `address`. */
export function putCoarse(machine: Machine, address: number, points: Packed, scale: number): number {
  const stripes = padded(points.size) / LANES;
  const copy = machine.allocate(stripes * machine.code.coarseStripeBytes(points.dimensions));
  machine.code.coarsen(address, stripes, points.dimensions, scale, copy);
  return copy;
}

/** The address of a copy by rows, each padded to whole vectors, of the points at `address`. */
export function putRows(machine: Machine, address: number, { size, dimensions }: Packed): number {
  const rows = machine.allocate(size * machine.code.rowBytes(dimensions));
  machine.code.toRows(address, size, dimensions, rows);
  return rows;
}
