// DBSCAN, by Ester, Kriegel, Sander and Xu: rows with enough neighbours are cores, cores within the radius of each
// other share a cluster, and the rest join a near core or are noise.

import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { costOf, TREE } from '../../backend/costs.ts';
import { pick, where } from '../../base/arrays.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { numberByFirstRow } from '../../base/labels.ts';
import { nonNegative, wholeNumber } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import type { Clustering, Condensed, Metric, Origin, Points } from '../../base/types.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { unitScale } from '../../space/euclidean.ts';
import { metricOf } from '../../space/points.ts';
import { readWeights, type Weights } from '../../space/weights.ts';
import { Balls } from './balls.ts';
import { gatherSites } from './sites.ts';

export interface DbscanOptions extends CallOptions {
  radius: number;
  /** The least number or weight of rows within `radius` of a core row, itself included. 5 by default. */
  minPoints?: number;
  metric?: Metric;
  weights?: ArrayLike<number>;
}

export interface Dbscan extends Clustering, Origin {
  /** The core rows, rising. */
  core: Int32Array;
  radius: number;
}

/**
 * Converts the weights and `minPoints` to whole multiples of a tiny unit, so that sums up to `wanted` are exact in
 * any order. Weights are rounded up so that 0.3 and 0.7 reach 1, which the exact sum of their float64 values does
 * not.
 */
function inWholeUnits(
  { masses, unit }: Weights,
  minPoints: number,
): { masses: Float64Array; wanted: number } {
  const scale = unitScale(minPoints) * 2 ** 50;
  const whole = (mass: number): number => Math.max(1, Math.ceil(Math.min(minPoints, mass * unit) * scale));
  return { masses: masses.map((mass) => (mass > 0 ? whole(mass) : 0)), wanted: minPoints * scale };
}

/**
 * DBSCAN. Row x is a core row when Σ w(y) ≥ `minPoints` over the rows y with d(x, y) ≤ `radius`, x included.
 * Core rows within the radius of each other share a cluster. Any other row joins its nearest core row within
 * the radius, or is noise, -1. A row of weight 0 is never a core row.
 */
export async function dbscan(points: Points | Condensed, options: DbscanOptions): Promise<Dbscan> {
  checkOptions('dbscan', options, ['radius', 'minPoints', 'metric', 'weights']);
  const metric = metricOf(points, options);
  const index = RowIndex.of(points, metric);
  const origin = originOf('dbscan', metric);
  const radius = nonNegative('radius', options.radius);
  const minPoints = wholeNumber('minPoints', options.minPoints ?? DEFAULTS.minPoints, 1);
  const weights = readWeights(options.weights, index.size);
  const { masses, wanted } = weights ? inWholeUnits(weights, minPoints) : { wanted: minPoints };

  return perform(options, costOf(TREE, index.cost(minPoints)), async (call) => {
    const { cores, connecting, borders } = call.stages({ cores: 11, connecting: 8, borders: 1 });
    const sites = await gatherSites(index, call, masses, radius);
    const balls = new Balls(sites, radius);
    const dense = await balls.findCore(wanted, cores);
    const components = await balls.connect(connecting);
    const groups = await balls.attachBorders(components, borders);
    const core = where(index.size, (row) => dense[sites.positions[row]] === 1 && masses?.[row] !== 0).slice();
    return { ...origin, ...numberByFirstRow(pick(groups, sites.positions)), core, radius };
  });
}
