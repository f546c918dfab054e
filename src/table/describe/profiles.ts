/** What sets each cluster apart, column by column. */

import { pick } from '../../base/arrays.ts';
import { scaleValue, UNSCALED } from '../../model/recipe.ts';
import type { Features } from '../prepare/features.ts';
import { isFlag, measureSpread, type Spread } from '../prepare/spread.ts';
import type { Variable } from '../prepare/variables.ts';

/** One variable in one cluster, in the file's units. The mean of a level is its share. */
export interface ColumnStats extends Spread {
  /** How far the mean lies from that of all rows, in their standard deviations. */
  shift: number;
}

export interface Profile extends Omit<Variable, 'values'> {
  /** Whether it is a level or a flag of 0 and 1, whose mean is a share of the rows. */
  isShare: boolean;
  /** Over all rows, noise included. */
  overall: Spread;
  /** By cluster. Where one has no values, its mean is NaN. */
  stats: ColumnStats[];
}

/** Longitudes within half a turn of their mean direction, so that 179 and -179 do not average to 0. */
export function spreadOfLongitudes(values: Float64Array): Spread {
  const sum = (of: (angle: number) => number): number =>
    values.reduce((total, x) => total + of((x * Math.PI) / 180), 0);
  const middle = (Math.atan2(sum(Math.sin), sum(Math.cos)) * 180) / Math.PI;
  return measureSpread(values.map((value) => value - 360 * Math.round((value - middle) / 360)));
}

/** `members` lists each cluster's points, and `rows` each point's row. With `log`, shifts are those of logarithms. */
export function profileOf(
  { values, ...variable }: Variable,
  rows: Int32Array,
  members: readonly Int32Array[],
  { log, measure = measureSpread }: { log?: number; measure?: typeof measureSpread } = {},
): Profile {
  const all = pick(values, rows);
  const seen = log ? all.map((value) => scaleValue(value, { ...UNSCALED, log })) : all;
  const overall = measure(all);
  const { mean, deviation } = log ? measure(seen) : overall;
  const stats = members.map((points) => {
    const own = measure(pick(all, points));
    const middle = log ? measure(pick(seen, points)).mean : own.mean;
    return { ...own, shift: (middle - mean) / deviation || 0 };
  });
  const isShare = variable.level !== undefined || (variable.unit === undefined && isFlag(all));
  return { ...variable, isShare, overall, stats };
}

/** A profile for each coordinate. Gaps count for nothing here, though the method saw them filled. */
export function profileFeatures(
  { variables, rows, metric, recipe }: Features,
  members: readonly Int32Array[],
): Profile[] {
  return variables.map((variable, c) =>
    profileOf(variable, rows, members, {
      log: recipe.scaling?.[c].log,
      measure: metric === 'haversine' && c === 1 ? spreadOfLongitudes : undefined,
    }),
  );
}

/**
 * The profiles in which a cluster differs most from all rows, the most telling first. A category appears once, as the
 * level that the cluster has most in excess. So do levels that always go together, such as six of "No internet".
 */
export function mostTelling(profiles: readonly Profile[], cluster: number): Profile[] {
  const weight = ({ level, stats }: Profile): number =>
    level === undefined ? Math.abs(stats[cluster].shift) : stats[cluster].shift;
  const told = new Set<unknown>();
  const isNew = (key: unknown): boolean => !told.has(key) && Boolean(told.add(key));
  return profiles
    .filter(({ stats }) => !Number.isNaN(stats[cluster].mean))
    .sort((a, b) => weight(b) - weight(a))
    .filter(
      ({ column, level, overall, stats }) =>
        isNew(column) && (level === undefined || isNew(`${stats[cluster].mean} ${overall.mean}`)),
    );
}
