import type { Call } from '../../backend/call.ts';
import { pickPacked } from '../../backend/packed.ts';
import { identity } from '../../base/arrays.ts';
import { forEachChordBlock } from '../../exact/filter/chord-blocks.ts';
import type { Cluster, Clusters } from './clusters.ts';

/** A pair costs the host about as much as this many pairs cost the backend. */
const HOST_PAIR_COST = 32;
/** Members per batch on the backend. The first batch is small, because it already rules out most points. */
const FIRST_BATCH = 16;
const BATCH_MEMBERS = 512;

/** The result of `vet`: `admitted` marks the outside points within the cap of the cluster's first `members` members. */
interface Vetted {
  members: number;
  admitted: Uint8Array;
}

/**
 * Decides whether the union of two clusters stays within the cap. A pair is measured only if its two distances from
 * the larger cluster's centre add up to more than the cap. When many pairs are, the cluster is *vetted*: the backend
 * compares it with all outside points at once, which serves its later merges too.
 */
export class DiameterCheck {
  private readonly clusters: Clusters;
  private readonly call: Call;
  /** Only clusters with at least 1/`HOST_PAIR_COST` of all points are vetted, so memory stays linear. */
  private readonly vetted = new WeakMap<Cluster, Vetted>();
  /** By cluster: pairs measured on the host since it was last vetted. */
  private readonly spent: Float64Array;
  /** A chord up to this is surely within the cap. */
  private readonly safe: number;

  constructor(clusters: Clusters, call: Call) {
    this.clusters = clusters;
    this.call = call.at(0);
    this.spent = new Float64Array(clusters.space.size);
    this.safe = clusters.positions.chordWithin(clusters.cap);
  }

  /** A quick test of the pairs most likely to be past the cap. After false, the union may still be too wide. */
  plainlyTooWide(a: Cluster, b: Cluster): boolean {
    const { space, cap } = this.clusters;
    return (
      a.partners?.length === 0 ||
      b.partners?.length === 0 ||
      space.length(a.obstacle, b.obstacle) > cap ||
      space.length(a.outermost, b.outermost) > cap
    );
  }

  /** Whether the union of two clusters is within the cap. */
  async fits(large: Cluster, small: Cluster): Promise<boolean> {
    const { size } = this.clusters.space;
    for (let i = -1; i < small.members.length; i++) {
      const point = i < 0 ? small.obstacle : small.members[i];
      if (i >= 0 && point === small.obstacle) continue;
      if (!this.admits(large, point)) {
        small.obstacle = point;
        return false;
      }
      const unvetted = large.members.length - (this.vetted.get(large)?.members ?? 0);
      const costly = HOST_PAIR_COST * this.spent[large.id] > unvetted * (size - large.members.length);
      if (costly && unvetted >= BATCH_MEMBERS && HOST_PAIR_COST * large.members.length >= size)
        await this.vet(large);
      if (i % 64 === 63 && this.call.due) await this.call.step();
    }
    return true;
  }

  /** Whether a point is within the cap of every member. */
  private admits(cluster: Cluster, point: number): boolean {
    const { space, cap, radii } = this.clusters;
    const { members } = cluster;
    const clear = this.safe - this.clusters.positions.farthest(point, cluster.center);
    if (radii[cluster.outermost] <= clear) return true;
    const vetted = this.vetted.get(cluster);
    if (vetted?.admitted[point] === 0 || space.length(point, cluster.obstacle) > cap) return false;
    let measured = 0;
    // The newest members go first, as they tend to lie farthest out.
    for (let i = members.length - 1, first = vetted?.members ?? 0; i >= first; i--) {
      if (radii[members[i]] <= clear) continue;
      measured++;
      if (space.length(point, members[i]) <= cap) continue;
      cluster.obstacle = members[i];
      this.spent[cluster.id] += measured;
      return false;
    }
    this.spent[cluster.id] += measured;
    return true;
  }

  /**
   * Compares the members not yet vetted with all outside points on the backend, and records which points may still
   * join.
   */
  private async vet(cluster: Cluster): Promise<void> {
    const { clusters } = this;
    const { space, positions, cap, radii } = clusters;
    const { packed } = positions;
    const { members, center, outermost } = cluster;
    const earlier = this.vetted.get(cluster);
    const admitted = earlier?.admitted ?? new Uint8Array(space.size).fill(1);
    let open = identity(space.size).filter(
      (point) =>
        clusters.of(point) !== cluster && positions.farthest(point, center) + radii[outermost] > this.safe,
    );
    for (
      let from = earlier?.members ?? 0, count = FIRST_BATCH;
      from < members.length;
      count = BATCH_MEMBERS
    ) {
      const batch = Int32Array.from(members.slice(from, from + count));
      from += count;
      open = open.filter((point) => admitted[point] === 1);
      if (open.length === 0) break;
      await forEachChordBlock(
        pickPacked(packed, batch),
        pickPacked(packed, open),
        this.call,
        (row, start, squares) => {
          const member = batch[row];
          const inside = positions.squareWithin(member, cap);
          const outside = positions.squarePast(member, cap);
          for (let i = 0; i < squares.length; i++) {
            if (squares[i] < inside) continue;
            const point = open[start + i];
            if (admitted[point] && (squares[i] > outside || space.length(member, point) > cap)) {
              admitted[point] = 0;
            }
          }
        },
      );
    }
    this.vetted.set(cluster, { members: members.length, admitted });
    this.spent[cluster.id] = 0;
  }
}
