// HDBSCAN's core distances: the radius around each row that contains `minPoints` rows.

import type { Call } from '../../backend/call.ts';
import type { Nearest } from '../../backend/contract.ts';
import { identity } from '../../base/arrays.ts';
import { invalid } from '../../base/errors.ts';
import { Heap } from '../../base/heap.ts';
import type { Space } from '../../space/space.ts';
import type { Neighbors } from '../filter/neighbors.ts';
import type { Reachability } from './boruvka.ts';
import { KEPT_CANDIDATES } from './host-links.ts';
import { forEachList } from './lists.ts';
import { Settler } from './settler.ts';

/** Lists up to this long are kept, to replace the spanning tree's first search. */
const LONGEST_KEPT = 64;

/** A running weighted quantile: the least length within which the offered positions reach a given total mass. */
class Quantile {
  private readonly masses: Float64Array;
  private readonly lengths: Float64Array;
  private readonly farthest = new Heap((a, b) => this.lengths[b] - this.lengths[a]);
  private surplus = 0;

  constructor(masses: Float64Array) {
    this.masses = masses;
    this.lengths = new Float64Array(masses.length);
  }

  /** Infinity until there is enough mass. */
  get value(): number {
    return this.surplus < 0 ? Infinity : this.lengths[this.farthest.items[0]];
  }

  begin(mass: number): void {
    this.farthest.items.length = 0;
    this.surplus = -mass;
  }

  offer(position: number, length: number): void {
    const { farthest, masses } = this;
    if (length >= this.value) return;
    this.lengths[position] = length;
    farthest.push(position);
    this.surplus += masses[position];
    while (this.surplus >= masses[farthest.items[0]]) this.surplus -= masses[farthest.pop()];
  }
}

/**
 * Each position's core distance: the length to its `minPoints`-th nearest row, itself included. Position p counts as
 * `masses[p]` rows, and the masses must total at least `minPoints`.
 */
export async function coreDistances(
  space: Space,
  index: Neighbors,
  masses: Float64Array,
  minPoints: number,
  call: Call,
): Promise<Reachability & { cores: Float64Array }> {
  const { rows, quantizer } = index;
  const size = rows.length;
  const groups = identity(size);
  // A few extra candidates prove that nothing unlisted is nearer. They cost little when all pairs are compared.
  const slots = Math.max(
    KEPT_CANDIDATES,
    Math.min(size, minPoints + (minPoints >> 5) + (index.leaves > 0 ? 3 : 12)),
  );
  const cores = new Float64Array(size);
  const quantile = new Quantile(masses);

  /**
   * Sets a core distance from a list, measuring only the candidates that float32 cannot rank against the
   * `minPoints`-th. Returns false if those run to the end of the list.
   */
  const fromList = (p: number, { targets, keys }: Nearest, start: number): boolean => {
    const slack = index.points.slack[p];
    const end = start + slots;
    let wanted = minPoints - masses[p];
    if (wanted <= 0) return true;
    let first = start;
    while (wanted > masses[targets[first]]) wanted -= masses[targets[first++]];
    const chord = Math.sqrt(keys[first]);
    const low = quantizer.lower(chord, slack);
    const high = quantizer.upper(chord, slack);
    let last = first;
    while (last + 1 < end && quantizer.lower(Math.sqrt(keys[last + 1]), slack) <= high) last++;
    if (last + 1 === end) return false;
    while (first > start && quantizer.upper(Math.sqrt(keys[first - 1]), slack) >= low) {
      wanted += masses[targets[--first]];
    }
    if (first === last) {
      cores[p] = space.length(rows[p], rows[targets[first]]);
      return true;
    }
    quantile.begin(wanted);
    for (let at = first; at <= last; at++)
      quantile.offer(targets[at], space.length(rows[p], rows[targets[at]]));
    cores[p] = quantile.value;
    return true;
  };

  const kept = slots <= LONGEST_KEPT ? size * slots : 0;
  const nearest = { targets: new Int32Array(kept), keys: new Float32Array(kept) };
  const tied: number[] = [];
  const { listing, settling } = call.stages({ listing: 9, settling: 1 });
  await forEachList(index, { positions: groups, slots, groups }, listing, (p, lists, at) => {
    if (!fromList(p, lists, at)) tied.push(p);
    if (kept === 0 || at > 0) return;
    nearest.targets.set(lists.targets, p * slots);
    nearest.keys.set(lists.keys, p * slots);
  });
  await new Settler(index).fromPositions(
    Int32Array.from(tied),
    { groups },
    {
      count: 2 * slots,
      begin(p) {
        quantile.begin(minPoints - masses[p]);
        return Infinity;
      },
      visit(p, q) {
        quantile.offer(q, space.length(rows[p], rows[q]));
        cores[p] = quantile.value;
        return cores[p] === Infinity ? Infinity : quantizer.toChord(cores[p]);
      },
    },
    settling,
  );

  if (cores.includes(Infinity)) {
    const row = rows.reduce(
      (least, next, p) => (cores[p] === Infinity ? Math.min(least, next) : least),
      Infinity,
    );
    throw invalid(`the core distance of row ${row} overflows float64`);
  }
  return { cores, nearest: kept > 0 ? nearest : undefined };
}
