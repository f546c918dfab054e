import { invalid } from '../../base/errors.ts';
import { Space } from '../../space/space.ts';
import { Quantizer } from '../filter/quantizer.ts';

/** Lengths in a `unit`, a power of two, in which a sum over all pairs cannot overflow. */
export interface Summable {
  source: Space;
  unit: number;
}

/** An extent up to this leaves room for 2¹⁶ columns and 2⁴⁸ pairs. */
const WIDEST = 2 ** 940;
const SHRINK = 2 ** -90;

function shrunk(space: Space): Space {
  const { geometry, rows } = space;
  const { gain, length } = geometry;
  if (!gain) return space.with(rows.values.map((value) => value * SHRINK));
  return new Space({ ...geometry, gain: gain / SHRINK, length: (...pair) => length(...pair) * SHRINK }, rows);
}

export function summableSpace(space: Space): Summable {
  let [source, unit] = [space, 1];
  while (!source.geometry.spherical && new Quantizer(source).unscale(2 ** 32) > WIDEST) {
    source = shrunk(source);
    unit /= SHRINK;
  }
  return { source, unit };
}

/** An objective in the caller's units. */
export function reportObjective(value: number, unit: number): number {
  if (!Number.isFinite(value * unit)) throw invalid('the objective overflows float64; rescale the points');
  return value * unit;
}
