import { LANES, offsetOf, type Packed, padded } from '../backend.ts';
import type { Machine } from './machine.ts';

const SAMPLE = 64;

/** The scale that brings nearly all points inside the ball of assembly/coarse.ts. */
export function coarseScale({ code }: Machine, { size, dimensions, values }: Packed): number {
  const squares = Float64Array.from({ length: SAMPLE }, (_, s) => {
    const start = offsetOf(Math.floor((s * size) / SAMPLE), dimensions);
    let sum = 1;
    for (let c = 0; c < dimensions; c++) sum += values[start + c * LANES] ** 2;
    return sum;
  });
  return Math.fround(code.RADIUS.value / (1.5 * Math.sqrt(squares.sort()[Math.floor(0.95 * SAMPLE)])));
}

/** The address of a coarse copy of the points at `address`. */
export function putCoarse(machine: Machine, address: number, points: Packed, scale: number): number {
  const runs = padded(points.size) / LANES;
  const copy = machine.allocate(runs * machine.code.coarseRunBytes(points.dimensions));
  machine.code.coarsen(address, runs, points.dimensions, scale, copy);
  return copy;
}
