import type { Call } from '../../backend/call.ts';
import type { Space } from '../../space/space.ts';
import { forEachChordBlock } from '../filter/chord-blocks.ts';
import { Quantizer } from '../filter/quantizer.ts';

/** A kernel's chord is trusted if rounding the input changes it by at most this relative error. */
const INPUT_ERROR = 1e-6;

/** Writes the lengths from each row of `from` to each row of `to`, within a relative 1e-5. Returns the greatest. */
export async function allLengths(from: Space, to: Space, data: Float32Array, call: Call): Promise<number> {
  const { geometry } = from;
  const columns = to.size;
  const quantizer = new Quantizer(from, to);
  const a = await quantizer.pack(from.vectors, call);
  const b = to === from ? a : await quantizer.pack(to.vectors, call);
  let largest = 0;
  await forEachChordBlock(a, b, call, (i, start, squares) => {
    let most = largest;
    for (let j = start; j < start + squares.length; j++) {
      const placed = Math.sqrt(squares[j - start]);
      const chord = quantizer.unscale(placed);
      const clear = placed * INPUT_ERROR > Math.max(a.slack[i], b.slack[j]) && chord < geometry.steepChord;
      const length = clear ? geometry.toLength(chord) : from.length(i, j, to);
      data[i * columns + j] = length;
      if (length > most) most = length;
    }
    largest = most;
  });
  return largest;
}
