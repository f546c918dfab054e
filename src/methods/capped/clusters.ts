import type { Positions } from '../../exact/settle/positions.ts';
import type { Space } from '../../space/space.ts';

export interface Cluster {
  /** One of its points. */
  readonly id: number;
  /** New members go at the end. */
  members: number[];
  /** The mean of the first `centered` members, and the member farthest from it. */
  center: Float64Array;
  centered: number;
  outermost: number;
  /** The member that last made a merge too wide. It is tested first, as it is likely to do so again. */
  obstacle: number;
  /** If known, a point of every cluster that it may yet merge with. */
  partners?: number[];
}

/** Clusters of distinct points under a cap on their diameter. Each has a bounding ball, for quick tests of width. */
export class Clusters {
  readonly space: Space;
  readonly positions: Positions;
  readonly cap: number;
  /** For each point, an upper bound on its chord to its cluster's centre. */
  readonly radii: Float64Array;
  private readonly clusterOf: Cluster[];

  constructor(space: Space, positions: Positions, cap: number) {
    const d = space.vectors.width;
    this.space = space;
    this.positions = positions;
    this.cap = cap;
    this.clusterOf = Array.from({ length: space.size }, (_, id) => {
      const center = this.positions.places.subarray(id * d, (id + 1) * d);
      return { id, members: [id], center, centered: 1, outermost: id, obstacle: id, partners: undefined };
    });
    this.radii = Float64Array.from(this.clusterOf, ({ id, center }) => this.positions.farthest(id, center));
  }

  of(point: number): Cluster {
    return this.clusterOf[point];
  }

  /** The clusters that may still merge. */
  live(): Cluster[] {
    return this.clusterOf.filter((cluster, point) => cluster.id === point && cluster.partners?.length !== 0);
  }

  /** Moves the members of `small` to `large`. */
  merge(large: Cluster, small: Cluster): void {
    const from = large.members.length;
    for (const point of small.members) {
      large.members.push(point);
      this.clusterOf[point] = large;
    }
    if (small.partners && small.partners.length < (large.partners?.length ?? Infinity)) {
      large.partners = small.partners;
    }
    const recenter = large.members.length >= 1.25 * large.centered;
    if (recenter) this.recenter(large);
    for (const point of large.members.slice(recenter ? 0 : from)) {
      this.radii[point] = this.positions.farthest(point, large.center);
      if (this.radii[point] > this.radii[large.outermost]) large.outermost = point;
    }
  }

  private recenter(cluster: Cluster): void {
    const { members } = cluster;
    const d = this.space.vectors.width;
    const center = cluster.centered > 1 ? cluster.center.fill(0) : new Float64Array(d);
    for (const point of members) {
      for (let c = 0; c < d; c++) center[c] += this.positions.places[point * d + c] / members.length;
    }
    cluster.center = center;
    cluster.centered = members.length;
    cluster.outermost = members[0];
  }
}
