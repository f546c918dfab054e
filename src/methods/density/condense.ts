// HDBSCAN's second step, Campello's condensed tree. A part too small to be a cluster does not count as a split: its
// rows just leave their cluster.

import { identity } from '../../base/arrays.ts';
import type { Progress } from '../../base/progress.ts';
import type { Edges } from '../../base/types.ts';
import { UnionFind } from '../../base/union-find.ts';
import { unitScale } from '../../space/euclidean.ts';

/** A cap on the density at any height above 0, so that sums of densities stay finite. */
const MAX_DENSITY = 1e290;
/** Nodes between two progress steps. */
const NODES_PER_STEP = 2 ** 12;

/** The clusters of at least a given size that appear as a spanning tree's edges are removed, longest first. */
export interface CondensedTree {
  /** Each cluster's parent. Cluster 0 is the root, and a parent comes before its children. */
  parents: number[];
  /** Σ (λ at which a row leaves - λ at which the cluster began), for λ proportional to 1 / height. */
  stabilities: number[];
  /** The height at which each cluster splits or becomes too small. */
  ends: number[];
  /** By row: the last cluster that held it, and the height at which it left. */
  clusters: Int32Array;
  exits: Float64Array;
}

/** Nodes are the rows, then one for each edge. */
interface Dendrogram {
  /** -1 for the root, and for a merge that is part of a later one at the same height. */
  parents: Int32Array;
  sizes: Int32Array;
  heights: Float64Array;
}

/**
 * Builds the dendrogram. Connected merges of equal height become one node, so all minimum spanning trees give the
 * same one.
 */
async function dendrogramOf({ from, to, lengths }: Edges, progress: Progress): Promise<Dendrogram> {
  const rows = lengths.length + 1;
  const parents = new Int32Array(2 * rows - 1).fill(-1);
  const sizes = new Int32Array(parents.length).fill(1);
  const heights = new Float64Array(parents.length);
  heights.set(lengths, rows);
  const sets = new UnionFind(rows);
  const tops = identity(rows);
  for (let e = 0, node = rows; e < lengths.length; e++, node++) {
    const a = sets.find(from[e]);
    const b = sets.find(to[e]);
    parents[tops[a]] = parents[tops[b]] = node;
    sizes[node] = sizes[tops[a]] + sizes[tops[b]];
    sets.union(a, b);
    tops[sets.find(a)] = node;
    if (e % NODES_PER_STEP === 0) await progress.step();
  }
  const events = identity(parents.length);
  for (let node = parents.length - 2; node >= 0; node--) {
    const event = events[parents[node]];
    const absorbed = node >= rows && heights[node] === heights[event];
    if (absorbed) events[node] = event;
    parents[node] = absorbed ? -1 : event;
  }
  return { parents, sizes, heights };
}

/** 1 / height, times a power of two that centres the heights in float64's range. */
function densityScale(lengths: Float64Array): (height: number) => number {
  const least = lengths.find((length) => length > 0) ?? 1;
  const unit = 1 / unitScale(Math.sqrt(least) * Math.sqrt(lengths[lengths.length - 1]));
  return (height) => (height === 0 ? Infinity : Math.min(MAX_DENSITY, unit / height));
}

/**
 * Builds the condensed tree. A cluster splits where it falls into two or more parts of at least `minSize` rows, and
 * smaller parts just leave it. `minSize` is at least 2.
 */
export async function condense(edges: Edges, minSize: number, progress: Progress): Promise<CondensedTree> {
  const { parents, sizes, heights } = await dendrogramOf(edges, progress);
  const root = parents.length - 1;
  const largeParts = new Int32Array(parents.length);
  for (let node = 0; node < root; node++) {
    if (parents[node] >= 0 && sizes[node] >= minSize) largeParts[parents[node]]++;
  }

  const density = densityScale(edges.lengths);
  const tree = { parents: [-1], stabilities: [sizes[root] * density(heights[root])], ends: [heights[root]] };
  const clusters = new Int32Array(parents.length);
  const exits = new Float64Array(parents.length);
  for (let node = root - 1; node >= 0; node--) {
    if (node % NODES_PER_STEP === 0) await progress.step();
    const parent = parents[node];
    if (parent < 0) continue;
    clusters[node] = clusters[parent];
    if (sizes[node] < minSize) {
      exits[node] = sizes[parent] >= minSize ? heights[parent] : exits[parent];
      continue;
    }
    if (largeParts[parent] > 1) {
      clusters[node] = tree.parents.push(clusters[parent]) - 1;
      tree.stabilities.push(0);
    }
    tree.stabilities[clusters[node]] += sizes[node] * (density(heights[node]) - density(heights[parent]));
    tree.ends[clusters[node]] = heights[node];
  }
  const rows = edges.lengths.length + 1;
  return { ...tree, clusters: clusters.subarray(0, rows), exits: exits.subarray(0, rows) };
}
