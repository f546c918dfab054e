import type { Call } from '../../backend/call.ts';
import { pickPacked } from '../../backend/packed.ts';
import { identity } from '../../base/arrays.ts';
import { forEachChordBlock } from '../../exact/filter/chord-blocks.ts';
import type { Cluster, Clusters } from './clusters.ts';

/** The host measures at most one pair for this many that the backend would. */
const HOST_SHARE = 32;
/** Members a turn on the backend. The first turn is short, because it rules out most points. */
const FIRST_TURN = 16;
const TURN = 512;

/** The outside points that are within the cap of a cluster's first `members`. */
interface Vetted {
  members: number;
  admitted: Uint8Array;
}

/**
 * Decides whether a union stays within the cap. Only pairs whose radii about the larger cluster's centre
 * add up to more than the cap are measured. When those grow many, the backend compares the cluster with
 * all outside points at once, which serves its later merges too.
 */
export class DiameterCheck {
  private readonly clusters: Clusters;
  private readonly call: Call;
  /** Only clusters with a `HOST_SHARE`th of the points get here, so memory stays linear. */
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

  /** A quick test of the likeliest pairs. False proves nothing. */
  plainlyTooWide(a: Cluster, b: Cluster): boolean {
    const { space, cap } = this.clusters;
    return (
      a.partners?.length === 0 ||
      b.partners?.length === 0 ||
      space.length(a.obstacle, b.obstacle) > cap ||
      space.length(a.outermost, b.outermost) > cap
    );
  }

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
      const costly = HOST_SHARE * this.spent[large.id] > unvetted * (size - large.members.length);
      if (costly && unvetted >= TURN && HOST_SHARE * large.members.length >= size) await this.vet(large);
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
    // Late members lie farthest out.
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
    for (let from = earlier?.members ?? 0, count = FIRST_TURN; from < members.length; count = TURN) {
      const turn = Int32Array.from(members.slice(from, from + count));
      from += count;
      open = open.filter((point) => admitted[point] === 1);
      if (open.length === 0) break;
      await forEachChordBlock(
        pickPacked(packed, turn),
        pickPacked(packed, open),
        this.call,
        (row, start, squares) => {
          const member = turn[row];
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
