/** What sets each cluster apart, column by column. */

import { pick } from '../../base/arrays.ts';
import { scaleValue, UNSCALED } from '../../model/recipe.ts';
import type { Features } from '../prepare/features.ts';
import { isFlag, measureSpread, type Spread, withoutGaps } from '../prepare/spread.ts';
import type { Variable } from '../prepare/variables.ts';

/** One variable in one cluster, in the file's units. The mean of a level is its share. */
export interface ColumnStats extends Spread {
  /** How far the mean lies from that of all rows, in their standard deviations. */
  shift: number;
  /** The share of the cluster's rows that have a value. */
  known: number;
}

export interface Profile extends Omit<Variable, 'values'> {
  /** Whether it is a level or a flag of 0 and 1, whose mean is a share of the rows. */
  isShare: boolean;
  /** The mean and deviation over all rows, noise included. */
  overall: Spread;
  /** The statistics of each cluster. The mean is NaN for a cluster that has no values. */
  stats: ColumnStats[];
}

/**
 * The spread of longitudes, each first moved to within 180° of their circular mean, so that 179 and -179 do not average
 * to 0.
 */
export function spreadOfLongitudes(values: Float64Array): Spread {
  const sum = (of: (angle: number) => number): number =>
    values.reduce((total, x) => total + of((x * Math.PI) / 180), 0);
  const middle = (Math.atan2(sum(Math.sin), sum(Math.cos)) * 180) / Math.PI;
  return measureSpread(values.map((value) => value - 360 * Math.round((value - middle) / 360)));
}

/**
 * One variable's statistics in each cluster. `members` lists each cluster's points, and `rows` each point's row. With
 * `log`, shifts are measured on logarithms.
 */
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
    const present = withoutGaps(pick(all, points));
    const own = measure(present);
    const middle = log ? measure(pick(seen, points)).mean : own.mean;
    return { ...own, shift: (middle - mean) / deviation || 0, known: present.length / points.length };
  });
  const isShare = variable.level !== undefined || (variable.unit === undefined && isFlag(all));
  return { ...variable, isShare, overall, stats };
}

/** A profile for each coordinate. Missing values are ignored here, although they were filled for the clustering. */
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
 * The profiles, ordered by how much the cluster differs from all rows. A category appears once, as its most
 * over-represented level. Levels of different columns with identical shares, such as "No internet" in six columns, also
 * appear once.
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
