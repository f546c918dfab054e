import { LANES, type Packed, padded, sumChunk } from '../backend.ts';
import type { Machine } from './machine.ts';

export function squaredChords(machine: Machine, a: Packed, b: Packed): Float32Array {
  const width = padded(b.size);
  const bytes = 4 * a.size * width;
  const [rows, columns, out] = [machine.put(a.values), machine.put(b.values), machine.allocate(bytes)];
  machine.code.squaredChords(rows, a.size, columns, width / LANES, a.dimensions, sumChunk(a.dimensions), out);
  machine.work.pairs += a.size * b.size;
  const squares = new Float32Array(machine.read(out, bytes));
  machine.free(rows, columns, out);
  return squares;
}
