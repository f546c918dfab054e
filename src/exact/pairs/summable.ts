import { invalid } from '../../base/errors.ts';
import { Space } from '../../space/space.ts';
import { Quantizer } from '../filter/quantizer.ts';

/**
 * A space whose lengths can be summed over all pairs without overflow. Times `unit`, a power of two, they are the
 * original lengths.
 */
export interface Summable {
  source: Space;
  unit: number;
}

/** The greatest extent at which sums over 2¹⁶ columns and 2⁴⁸ pairs stay finite. */
const MAX_EXTENT = 2 ** 940;
const SHRINK = 2 ** -90;

function shrunk(space: Space): Space {
  const { geometry, rows } = space;
  const { gain, length } = geometry;
  if (!gain) return space.with(rows.values.map((value) => value * SHRINK));
  return new Space({ ...geometry, gain: gain / SHRINK, length: (...pair) => length(...pair) * SHRINK }, rows);
}

export function summableSpace(space: Space): Summable {
  let [source, unit] = [space, 1];
  while (!source.geometry.spherical && new Quantizer(source).unscale(2 ** 32) > MAX_EXTENT) {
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
