import { nonNegative } from '../call/options.ts';
import { originOf } from '../call/origin.ts';
import { invalid } from '../errors.ts';
import { checkOptions, part, perform, type Run } from '../run.ts';
import { nearestRows } from '../settle/nearest-rows.ts';
import { rollSpheres, type Spheres } from '../solvers/centers/roll-spheres.ts';
import { type Cut, type CutSettings, cutTree } from '../solvers/cut/cut-tree.ts';
import { readSpace, type Space } from '../space/space.ts';
import { readWeights, type Weights } from '../space/weights.ts';
import { pick, where } from '../structures/arrays.ts';
import { numberByFirstRow } from '../structures/labels.ts';
import { createRandom, shuffle } from '../structures/random.ts';
import type { Clustering, Origin, Points } from '../types.ts';
import {
  readSphereOptions,
  SPHERE_OPTIONS,
  type SphereClusters,
  type SphereOptions,
  sphereClusters,
  sphereCost,
} from './forel.ts';
import { buildTree } from './spanning-tree.ts';
import { readSettings } from './tree-cut.ts';

export interface ForelTreeOptions extends SphereOptions {
  k: number;
  /** The spheres' radius. By default, a half to a sixteenth of the least gap between `k` clusters of a sample. */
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

/** Rows in the sample that sets the radius: at least, and for each cluster. */
const SAMPLE = 8192;
const SAMPLE_EACH = 64;
/** Spheres that the sample may have and still count as few. */
const MOST_SPHERES = 2048;
/** Halvings of a chosen radius that leaves too few spheres, before 0 is tried. */
const HALVINGS = 8;

/** The weight of each sphere's rows. */
function massesOf(labels: Int32Array, count: number, weights: Weights | undefined): Float64Array {
  const masses = new Float64Array(count);
  for (let row = 0; row < labels.length; row++)
    masses[labels[row]] += weights ? weights.masses[row] * weights.unit : 1;
  return masses;
}

/** Cuts the tree of the centres that have mass. The others follow the nearest of those. */
async function cutCenters(
  centers: Space,
  masses: Float64Array,
  settings: CutSettings,
  run: Run,
): Promise<Cut> {
  const heavy = where(centers.size, (sphere) => masses[sphere] > 0);
  const light = where(centers.size, (sphere) => masses[sphere] === 0);
  const vertices = centers.pick(heavy);
  const tree = await buildTree(vertices, part(run, 0, 0.7));
  const cut = await cutTree(tree, { ...settings, masses: pick(masses, heavy) }, run.pace.part(0.7, 1));
  const nearest = await nearestRows(vertices, centers.pick(light), Infinity, part(run, 1, 1));
  const labels = new Int32Array(centers.size);
  for (let i = 0; i < heavy.length; i++) labels[heavy[i]] = cut.labels[i];
  for (let i = 0; i < light.length; i++) labels[light[i]] = cut.labels[nearest[i]];
  return { ...cut, labels };
}

/**
 * Starts from the article's R = a/2, where a is the shortest edge that the tree cut removes from a sample. Centres
 * along a thin cluster are then up to a apart, like those across a gap. Smaller spheres keep such shapes, so R is
 * halved, down to a/16, while the sample's spheres stay few.
 */
async function chooseRadius(space: Space, all: Weights | undefined, k: number, run: Run): Promise<number> {
  const present = where(space.size, (row) => all?.masses[row] !== 0);
  const rows = shuffle(present, createRandom(0)).subarray(0, Math.max(SAMPLE, SAMPLE_EACH * k));
  if (rows.length < Math.max(2, k)) return 0;
  const sample = space.pick(rows.sort());
  const tree = await buildTree(sample, run);
  // The default floor is a share of the total, so the masses are brought to a mean of 1.
  const given = all && pick(all.masses, rows);
  const mean = given ? given.reduce((sum, mass) => sum + mass) / rows.length : 1;
  const masses = given?.map((mass) => mass / mean);
  const settings: CutSettings = { k: Math.max(2, k), searchBudget: 0, criterion: 'spread', masses };
  const rest = part(run, 1, 1);
  const gap = tree.lengths[(await cutTree(tree, settings, rest.pace)).cuts[0]];
  const settingsFor = readSphereOptions(sample, masses && { masses, unit: 1 }, {});
  const most = Math.min(rows.length / 2, Math.max(MOST_SPHERES, 16 * k));
  for (const radius of [gap / 4, gap / 8, gap / 16]) {
    // That many edges past the radius mean about as many spheres, which would be slow to count.
    const scattered = tree.lengths[Math.floor(rows.length - 1 - most)] > radius;
    if (scattered || (await rollSpheres(sample, settingsFor(radius), rest)).centers.size > most)
      return 2 * radius;
  }
  return gap / 16;
}

/**
 * The two-stage method: FOREL gathers the rows into small spheres, and the tree of their centres is cut into `k`
 * clusters so that F = Σ clusters (mean edge length inside) - Σ removed lengths is least. A row follows its sphere.
 */
export async function forelTree(points: Points, options: ForelTreeOptions): Promise<ForelTree> {
  checkOptions('forelTree', options, ['k', 'minClusterSize', 'searchBudget', ...SPHERE_OPTIONS]);
  const space = readSpace(points, options.metric);
  const origin = originOf('forelTree', options.metric);
  const weights = readWeights(options.weights, space.size);
  const cutSettings = readSettings(options, space.size);
  const given = options.radius === undefined ? undefined : nonNegative('radius', options.radius);
  const settingsFor = readSphereOptions(space, weights, options);
  const { k } = cutSettings;

  return perform(options, sphereCost(space), async (run) => {
    let radius = given ?? (await chooseRadius(space, weights, k, part(run, 0, 0.1)));
    let rolled: Spheres;
    for (let halvings = 0; ; halvings++) {
      rolled = await rollSpheres(space, settingsFor(radius), part(run, 0.1, 0.9));
      const count = massesOf(rolled.spheres, rolled.centers.size, weights).filter((mass) => mass > 0).length;
      if (count >= k) break;
      if (radius === 0) throw invalid(`k is ${k}, but there are only ${count} distinct rows with weight`);
      if (given !== undefined)
        throw invalid(`radius ${radius} leaves ${count} spheres, fewer than k = ${k}; lower it`);
      radius = halvings < HALVINGS ? radius / 2 : 0;
    }
    const spheres = sphereClusters(rolled, radius);
    const masses = massesOf(spheres.labels, spheres.sizes.length, weights);
    const cut = await cutCenters(space.with(spheres.centers), masses, cutSettings, part(run, 0.9, 1));
    const { objective, optimal, minClusterSize } = cut;
    const clusters = numberByFirstRow(pick(cut.labels, spheres.labels), k);
    return { ...origin, ...clusters, objective, optimal, minClusterSize, radius, spheres };
  });
}
