// Blekher and Kelbert's two-stage method: FOREL shrinks the rows to small spheres, and the tree cut joins those.

import { type Call, checkOptions, perform } from '../../backend/call.ts';
import { costOf, SPHERES } from '../../backend/costs.ts';
import { pick } from '../../base/arrays.ts';
import { invalid } from '../../base/errors.ts';
import { numberByFirstRow } from '../../base/labels.ts';
import { nonNegative } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import type { Clustering, Origin, Points } from '../../base/types.ts';
import { metricOf } from '../../space/points.ts';
import { readSpace } from '../../space/space.ts';
import { readWeights, type Weights } from '../../space/weights.ts';
import type { Cut } from '../tree-cut/cut-tree.ts';
import { readSettings } from '../tree-cut/tree-cut.ts';
import { chooseRadius } from './choose-radius.ts';
import { cutCenters } from './cut-centers.ts';
import {
  readSphereOptions,
  SPHERE_OPTIONS,
  type SphereClusters,
  type SphereOptions,
  sphereClusters,
  sphereCost,
} from './forel.ts';
import { moveSpheres, type Spheres } from './move-spheres.ts';

export interface ForelTreeOptions extends SphereOptions {
  k: number;
  /** The spheres' radius. By default, at most half of the least gap between `k` clusters of a sample. */
  radius?: number;
  /** Least weight of a cluster's rows; see `treeCut`. */
  minClusterSize?: number;
  searchBudget?: number;
}

export interface ForelTree extends Clustering, Origin, Pick<Cut, 'objective' | 'optimal' | 'minClusterSize'> {
  radius: number;
  /** The first stage, as `forel` gives it. */
  spheres: SphereClusters;
}

/** An automatic radius that leaves fewer than k spheres is halved up to this many times, and then 0 is tried. */
const HALVINGS = 8;
/** If the result disagrees with the sample's clusters, the automatic radius is divided by this for a second run. */
const RETRY_DIVISOR = 3;

/** The weight of each sphere's rows. */
function massesOf(labels: Int32Array, count: number, weights: Weights | undefined): Float64Array {
  const masses = new Float64Array(count);
  for (let row = 0; row < labels.length; row++)
    masses[labels[row]] += weights ? weights.masses[row] * weights.unit : 1;
  return masses;
}

/**
 * The two-stage method: FOREL gathers the rows into small spheres, and the tree of their centres is cut into `k`
 * clusters so that F = Σ clusters (mean edge length inside) - Σ removed lengths is least. A row follows its sphere.
 */
export async function forelTree(points: Points, options: ForelTreeOptions): Promise<ForelTree> {
  checkOptions('forelTree', options, ['k', 'minClusterSize', 'searchBudget', ...SPHERE_OPTIONS]);
  const metric = metricOf(points, options);
  const space = readSpace(points, metric);
  const origin = originOf('forelTree', metric);
  const weights = readWeights(options.weights, space.size);
  const cutSettings = readSettings(options, space.size);
  const given = options.radius === undefined ? undefined : nonNegative('radius', options.radius);
  const settingsFor = readSphereOptions(space, weights, options);
  const { k } = cutSettings;

  const run = async (start: number, call: Call): Promise<Omit<ForelTree, 'backend'>> => {
    const { moving, cutting } = call.stages({ moving: 9, cutting: 1 });
    let radius = start;
    let moved: Spheres;
    for (let halvings = 0; ; halvings++) {
      moved = await moveSpheres(space, settingsFor(radius), moving);
      const count = massesOf(moved.spheres, moved.centers.size, weights).filter((mass) => mass > 0).length;
      if (count >= k) break;
      if (radius === 0) throw invalid(`k is ${k}, but there are only ${count} distinct rows with weight`);
      if (given !== undefined)
        throw invalid(`radius ${radius} leaves ${count} spheres, fewer than k = ${k}; lower it`);
      radius = halvings < HALVINGS ? radius / 2 : 0;
    }
    const spheres = sphereClusters(moved, radius);
    const masses = massesOf(spheres.labels, spheres.sizes.length, weights);
    const cut = await cutCenters(space.with(spheres.centers), masses, cutSettings, cutting);
    const { objective, optimal, minClusterSize } = cut;
    const clusters = numberByFirstRow(pick(cut.labels, spheres.labels), k);
    return { ...origin, ...clusters, objective, optimal, minClusterSize, radius, spheres };
  };
  return perform(options, costOf(SPHERES, sphereCost(space)), async (call) => {
    if (given !== undefined) return run(given, call);
    const { choosing, running, retrying } = call.stages({ choosing: 1, running: 5, retrying: 4 });
    const { radius, suits } = await chooseRadius(space, weights, k, choosing);
    const first = await run(radius, running);
    if (suits(first.labels) || first.spheres.sizes.length > space.size / 8) return first;
    return run(first.radius / RETRY_DIVISOR, retrying);
  });
}
