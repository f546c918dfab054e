import squared from '../../../shaders/squared-chords.wgsl';
import folded from '../../../shaders/squared-chords-folded.wgsl';
import { SQUARES } from '../../base/kernel-constants.ts';
import { LANES, type Packed, padded, sumChunk } from '../contract.ts';
import type { Session } from './session.ts';

/** Squared chords from `a` to `size` points that are on the device already. */
export async function squaredChordsTo(
  session: Session,
  a: Packed,
  points: GPUBuffer,
  size: number,
  kernel = squared,
): Promise<Float32Array> {
  const { dimensions, fold = SQUARES } = a;
  const quads = Math.ceil(a.size / 4);
  const stripes = padded(size) / LANES;
  const rowBytes = 4 * stripes * LANES;
  const queries = session.put('rows', a.values);
  const squares = session.allocate('squared chords', 4 * quads * rowBytes);
  const params = { quads, stripes, dimensions, fold, chunk: sumChunk(dimensions) };
  const buffers = { queries, points, squares };
  session.record({ kernel, params, buffers, threads: quads * stripes, turns: 2 * dimensions });
  session.work.pairs += a.size * size;
  const [result] = await session.read([squares, a.size * rowBytes]);
  session.free(queries, squares);
  return new Float32Array(result);
}

export async function squaredChords(session: Session, a: Packed, b: Packed): Promise<Float32Array> {
  const points = session.put('columns', b.values);
  const squares = await squaredChordsTo(session, a, points, b.size, a.fold ? folded : squared);
  session.free(points);
  return squares;
}
