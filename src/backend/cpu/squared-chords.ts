import { LANES, type Packed, padded, sumChunk } from '../contract.ts';
import type { Machine } from './machine.ts';

/** Squared chords from `a` to `size` points that are in the machine already. */
export function squaredChordsTo(machine: Machine, a: Packed, points: number, size: number): Float32Array {
  const width = padded(size);
  const bytes = 4 * a.size * width;
  const [rows, out] = [machine.put(a.values), machine.allocate(bytes)];
  machine.code.squaredChords(rows, a.size, points, width / LANES, a.dimensions, sumChunk(a.dimensions), out);
  machine.work.pairs += a.size * size;
  const squares = new Float32Array(machine.read(out, bytes));
  machine.free(rows, out);
  return squares;
}

export function squaredChords(machine: Machine, a: Packed, b: Packed): Float32Array {
  const points = machine.put(b.values);
  const squares = squaredChordsTo(machine, a, points, b.size);
  machine.free(points);
  return squares;
}
