import program from '../../../assembly/programs/chords.ts?wasm';
import { LANES, type Packed, padded, sumChunk } from '../contract.ts';
import type { Core } from './core.ts';

/** Squared chords from `a` to `size` points that the core holds. They last until its next command. */
export async function squaredChordsTo(
  core: Core,
  a: Packed,
  points: number,
  size: number,
): Promise<Float32Array> {
  const code = await core.load<'squaredChords'>(program);
  const width = padded(size);
  const bytes = 4 * a.size * width;
  const [rows, out] = [core.put(a.values), core.allocate(bytes)];
  code.squaredChords(rows, a.size, points, width / LANES, a.dimensions, sumChunk(a.dimensions), out);
  core.work.pairs += a.size * size;
  core.free(rows, out);
  return core.view(Float32Array, out, bytes);
}

export async function squaredChords(core: Core, a: Packed, b: Packed): Promise<Float32Array> {
  const points = core.put(b.values);
  const squares = (await squaredChordsTo(core, a, points, b.size)).slice();
  core.free(points);
  return squares;
}
