import { invalid } from '../../base/errors.ts';
import { nonNegative, wholeNumber } from '../../base/options.ts';
import type { Weights } from '../../space/weights.ts';

/** Limits on a cluster's size: in rows, or with weights in the unit of their `masses`. */
export interface SizeLimits {
  least: number;
  most: number;
}

/** Sums of weights may differ by this share through rounding alone. */
export const ROUNDING = 1e-12;

/** Reads the size limits, and throws if the total size or one heavy row makes them impossible. */
export function readSizeLimits(
  { minClusterSize, maxClusterSize }: { minClusterSize?: number; maxClusterSize?: number },
  k: number,
  rows: number,
  weights?: Weights,
): SizeLimits | undefined {
  if (minClusterSize === undefined && maxClusterSize === undefined) return undefined;
  const read = (name: string, given: number | undefined, usual: number): number =>
    given === undefined || given === usual
      ? usual
      : weights
        ? nonNegative(name, given)
        : wholeNumber(name, given, 1);
  const [least, most] = [
    read('minClusterSize', minClusterSize, 0),
    read('maxClusterSize', maxClusterSize, Infinity),
  ];
  const unit = weights?.unit ?? 1;
  const total = weights ? weights.masses.reduce((sum, mass) => sum + mass) * unit : rows;
  const whole = weights ? `the total weight is ${total}` : `there are ${rows} rows`;
  if (least > most) throw invalid(`minClusterSize ${least} is above maxClusterSize ${most}`);
  if (k * least > total * (1 + ROUNDING))
    throw invalid(
      `minClusterSize ${least} cannot be met: ${k} clusters need ${k} x ${least} = ${k * least}, and ${whole}`,
    );
  if (k * most < total * (1 - ROUNDING))
    throw invalid(
      `maxClusterSize ${most} cannot be met: ${k} clusters hold ${k} x ${most} = ${k * most}, and ${whole}`,
    );
  const heavy = weights?.masses.findIndex((mass) => mass * unit > most) ?? -1;
  if (weights && heavy >= 0)
    throw invalid(
      `maxClusterSize ${most} cannot be met: points row ${heavy} alone weighs ${weights.masses[heavy] * unit}`,
    );
  return { least: least / unit, most: most / unit };
}
