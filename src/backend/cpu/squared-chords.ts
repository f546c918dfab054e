import program from '../../../assembly/programs/chords.ts?wasm';
import folded from '../../../assembly/programs/folded-chords.ts?wasm';
import type { Progress } from '../../base/progress.ts';
import { LANES, type Packed, padded, sumChunk } from '../contract.ts';
import type { Core } from './core.ts';

/** Squared chords from `a` to `size` points that the core holds. The result is valid until the core's next command. */
export async function squaredChordsTo(
  core: Core,
  a: Packed,
  points: number,
  size: number,
  progress: Progress,
  source = program,
): Promise<Float32Array> {
  const code = await core.load<'squaredChords'>(source);
  const width = padded(size);
  const bytes = 4 * a.size * width;
  const [rows, out] = [core.put(a.values), core.allocate(bytes)];
  const [stripes, step] = [width / LANES, Math.ceil(core.slice / (4 * LANES * a.size * a.dimensions))];
  for (let first = 0; first < stripes; first += step) {
    const end = Math.min(stripes, first + step);
    code.squaredChords(rows, a.size, points, stripes, a.dimensions, sumChunk(a.dimensions), out, first, end);
    if (progress.due) await progress.step();
  }
  core.work.pairs += a.size * size;
  core.free(rows, out);
  return core.view(Float32Array, out, bytes);
}

export async function squaredChords(
  core: Core,
  a: Packed,
  b: Packed,
  progress: Progress,
): Promise<Float32Array> {
  const points = core.put(b.values);
  if (a.fold) (await core.load<'setFold'>(folded)).setFold(a.fold);
  const squares = (
    await squaredChordsTo(core, a, points, b.size, progress, a.fold ? folded : program)
  ).slice();
  core.free(points);
  return squares;
}
