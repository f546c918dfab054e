// The lower bounds by which the search for the best cut drops hopeless partial cuts.

import type { Skeleton } from './skeleton.ts';

/** A part of the skeleton: one node, with the whole subtrees of its last few children. */
export interface Region {
  top: number;
  /** It holds `top`, and the nodes from `first` to the end of the subtree of `top`. */
  first: number;
  nodes: number;
  /** The mass, number of edges and total length of the original tree within the region, cut or not. */
  mass: number;
  edges: number;
  length: number;
  /** Whether one of the skeleton's k-1 longest edges is in it. */
  holdsLongEdge: boolean;
}

/**
 * What the rest of the tree implies for a state that still has cuts to make outside its region. Its open group needs
 * a mass of at least `mass`. Its final F is at least cost + base + (length + spare) / (edges + room), where cost,
 * length and edges are the state's.
 */
export interface Outlook {
  mass: number;
  base: number;
  spare: number;
  room: number;
}

/** Lower bounds on what the rest of the tree adds to F. */
export class Bound {
  private readonly skeleton: Skeleton;
  private readonly cuts: number;
  private readonly mass: number;
  private readonly edges: number;
  private readonly length: number;
  /** Lower bounds on the number of edges in a group, and on their mean length. */
  private readonly leastEdges: number;
  private readonly leastMean: number;
  private readonly longest: Float64Array;

  /** `lengths` are those of the whole tree, rising, and `heaviest` is its greatest vertex mass. */
  constructor(skeleton: Skeleton, lengths: Float64Array, heaviest: number, cuts: number) {
    this.skeleton = skeleton;
    this.cuts = cuts;
    this.mass = sum(skeleton.mass);
    this.edges = lengths.length;
    this.length = sum(lengths);
    this.leastEdges = skeleton.floor > heaviest ? Math.ceil(skeleton.floor / heaviest) - 1 : 0;
    this.leastMean = sum(lengths.subarray(0, this.leastEdges)) / Math.max(1, this.leastEdges);
    this.longest = this.sumLongest(0, 0);
  }

  /** Entry r is an upper bound on the total length of any r edges that can be cut outside the region. */
  longestOutside({ top, first, holdsLongEdge }: Region): Float64Array {
    return holdsLongEdge ? this.sumLongest(first, this.skeleton.end[top]) : this.longest;
  }

  /**
   * With r cuts left, of length at most B, the r+1 groups to come share E edges of length at least T - B.
   * Each has a mean of at least μ, and the length beyond that costs least in the largest possible group,
   * of M edges. So they add at least (r+1)μ + (T - B - μE)/M - B, which is exact for r = 0.
   * Undefined if the cuts do not fit outside the region.
   */
  outlook(region: Region, left: number, longest: Float64Array): Outlook | undefined {
    const { floor, size } = this.skeleton;
    const massOutside = this.mass - region.mass;
    if (left > size - region.nodes || massOutside < left * floor) return undefined;
    const reserved = left * this.leastEdges;
    return {
      mass: floor - (massOutside - left * floor),
      base: left * this.leastMean - longest[left],
      spare: this.length - region.length - longest[left] - reserved * this.leastMean,
      room: this.edges - region.edges - left - reserved,
    };
  }

  /** Running sums of the longest edges, without those above the nodes from `first` to `end - 1`. */
  private sumLongest(first: number, end: number): Float64Array {
    const { longestFirst, length } = this.skeleton;
    // Skipping fewer edges only weakens the bound, and keeps this O(k).
    const lastSkipped = Math.min(4 * this.cuts, longestFirst.length - 1);
    const sums = new Float64Array(this.cuts + 1);
    for (let r = 1, i = 0; r <= this.cuts; r++, i++) {
      while (i <= lastSkipped && longestFirst[i] >= first && longestFirst[i] < end) i++;
      sums[r] = sums[r - 1] + (i < longestFirst.length ? length[longestFirst[i]] : 0);
    }
    return sums;
  }
}

function sum(values: Float64Array): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}
