import kernel from '../../shaders/squared-chords.wgsl';
import { LANES, type Packed, padded, sumChunk } from '../backend.ts';
import type { Session } from './session.ts';

export async function squaredChords(session: Session, a: Packed, b: Packed): Promise<Float32Array> {
  const { dimensions } = a;
  const quads = Math.ceil(a.size / 4);
  const runs = padded(b.size) / LANES;
  const rowBytes = 4 * runs * LANES;
  const buffers = {
    queries: session.put('rows', a.values),
    points: session.put('columns', b.values),
    squares: session.allocate('squared chords', 4 * quads * rowBytes),
  };
  const params = { quads, runs, dimensions, chunk: sumChunk(dimensions) };
  session.dispatch([{ kernel, params, buffers, threads: quads * runs }]);
  session.work.pairs += a.size * b.size;
  const [squares] = await session.read([buffers.squares, a.size * rowBytes]);
  session.free(...Object.values(buffers));
  return new Float32Array(squares);
}
