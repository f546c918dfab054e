import { invalid } from '../../base/errors.ts';
import type { Progress } from '../../base/progress.ts';
import { Quantizer } from '../../exact/filter/quantizer.ts';
import type { Lengths } from '../../space/condensed.ts';
import { unitScale } from '../../space/euclidean.ts';
import type { Space } from '../../space/space.ts';

/** Lengths in a `unit`, a power of two, in which a sum over all pairs cannot overflow. */
export interface Summable<T extends Lengths> {
  source: T;
  unit: number;
}

/** An extent up to this leaves room for 2¹⁶ columns and 2⁴⁸ pairs. */
const WIDEST = 2 ** 940;
const SHRINK = 2 ** -90;

export function summableSpace(space: Space): Summable<Space> {
  let [source, unit] = [space, 1];
  while (!source.geometry.spherical && new Quantizer(source).unscale(2 ** 32) > WIDEST) {
    source = source.with(source.rows.values.map((value) => value * SHRINK));
    unit /= SHRINK;
  }
  return { source, unit };
}

/** The greatest length becomes about 2⁴⁸⁰, so that sums of squares are in range too. */
export async function summableLengths(lengths: Lengths, progress: Progress): Promise<Summable<Lengths>> {
  const { size } = lengths;
  let greatest = 1e-150;
  for (let i = 0; i < size; i++) {
    for (let j = i + 1; j < size; j++) greatest = Math.max(greatest, lengths.length(i, j));
    if (progress.due) await progress.step(1 - (1 - i / size) ** 2);
  }
  const scale = unitScale(greatest) * 2 ** 480;
  return { source: { size, length: (i, j) => lengths.length(i, j) * scale }, unit: 1 / scale };
}

/** An objective in the caller's units. */
export function reportObjective(value: number, unit: number): number {
  if (!Number.isFinite(value * unit)) throw invalid('the objective overflows float64; rescale the points');
  return value * unit;
}
