import type { ColumnScale } from '../model/model.ts';

export type { ColumnScale };

export const UNSCALED: ColumnScale = { offset: 0, unit: 1 };

export interface Spread {
  mean: number;
  /** The standard deviation: exactly 0 for a constant column, and only for one. */
  deviation: number;
}

export function measureSpread(values: Float64Array): Spread {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  if (low === high) return { mean: low, deviation: 0 };
  // Work within -1 to 1, where squares neither overflow nor vanish.
  const middle = low / 2 + high / 2;
  const reach = Math.max(high - middle, middle - low);
  const reduced = values.map((value) => (value - middle) / reach);
  const mean = reduced.reduce((sum, value) => sum + value) / values.length;
  const squares = reduced.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return { mean: middle + mean * reach, deviation: Math.sqrt(squares / values.length) * reach };
}

/** The widest column's deviation over the narrowest's, constants aside. */
export function spreadRatio(spreads: readonly Spread[]): number {
  const deviations = spreads.map(({ deviation }) => deviation).filter((deviation) => deviation > 0);
  if (deviations.length === 0) return 1;
  return deviations.reduce((a, b) => Math.max(a, b)) / deviations.reduce((a, b) => Math.min(a, b));
}

export function standardScale({ mean, deviation }: Spread): ColumnScale {
  return { offset: mean, unit: deviation || 1 };
}

/** Row-major scaled points, back in their columns' units. */
export function unscale(points: Float64Array, scaling: readonly ColumnScale[]): Float64Array {
  return points.map((value, at) => {
    const { offset, unit } = scaling[at % scaling.length];
    return offset + unit * value;
  });
}
