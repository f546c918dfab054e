// The `Assigner`, over one `Shard` for each core. Sums are exact, so it does not matter where the points were cut.

import { concat } from '../../base/arrays.ts';
import type { Summands } from '../../base/exact-sums.ts';
import type { Progress } from '../../base/progress.ts';
import { type Assigner, LANES, offsetOf, type Packed, padded, type Rows } from '../contract.ts';
import { coarseScale, inVectors } from './coarse.ts';
import { shardsOf, sideBySide } from './core.ts';
import type { Machine } from './machine.ts';
import { type Gathered, type Plan, Shard } from './shard.ts';

/** Each pass brings back a shard's sums, which fewer points than this would not repay. */
const FEWEST_POINTS = 2048;
/** The passes that a job is taken to make. */
const PASSES = 8;

/** A group of centres is worth a bound if scanning it takes a while, and bounds take no more room than the points. */
function groupShiftOf(centers: number, dimensions: number): number {
  const most = Math.max(4, Math.min(32, dimensions));
  const stripes = Math.max(1, 48 / (dimensions + 16), centers / LANES / most);
  return 4 + Math.ceil(Math.log2(stripes));
}

/**
 * How far each centre has moved, and after them the farthest in each group. The error bound grows with the chords,
 * which `relative` covers.
 */
function movesOf(before: Packed | undefined, after: Packed, plan: Plan): Float32Array {
  const { size, dimensions } = after;
  const moves = new Float32Array(plan.mostCenters + plan.bounds);
  if (before?.size !== size) return moves.fill(Infinity);
  for (let center = 0; center < size; center++) {
    let squares = 0;
    for (let c = 0, at = offsetOf(center, dimensions); c < dimensions; c++, at += LANES) {
      const gap = after.values[at] - before.values[at];
      squares += gap * gap;
    }
    moves[center] = Math.sqrt(squares) * (1 + 4 * plan.rows.relative);
    const group = plan.mostCenters + (center >> plan.groupShift);
    moves[group] = Math.max(moves[group], moves[center]);
  }
  // With one group only the gap between two bounds counts, and no centre takes from it twice.
  if (size <= 2 ** plan.groupShift) {
    const own = moves.subarray(0, size);
    const longest = own.indexOf(moves[plan.mostCenters]);
    own[longest] = 0;
    own[longest] = own.reduce((most, move) => Math.max(most, move));
  }
  return moves;
}

export function assigner(machine: Machine, rows: Rows, mostCenters: number, summands?: Summands): Assigner {
  const { size, dimensions, values, shift } = rows;
  const groupShift = groupShiftOf(mostCenters, dimensions);
  const plan: Plan = {
    rows,
    summands,
    mostCenters,
    groupShift,
    bounds: inVectors(mostCenters / 2 ** groupShift),
    scale: coarseScale(rows, (point, c) => (values[point * dimensions + c] - shift[c]) * rows.scale),
  };
  let shards: Shard[] = [];
  let previous: Packed | undefined;
  /** The caller's moves, which are made at the next chance to wait. */
  const pending: Int32Array[] = [];

  async function spread(progress: Progress): Promise<Shard[]> {
    const cost = PASSES * size * padded(mostCenters) * (dimensions + 8);
    const cores = await machine.cores(cost, size / FEWEST_POINTS);
    return shardsOf(cores, size, (core, first, count) => Shard.of(core, plan, first, count, progress));
  }

  return {
    async squaredChords(centers, progress) {
      if (shards.length === 0) shards = await spread(progress);
      return sideBySide(machine.scratch, shards, centers.size, (shard) =>
        shard.squaredChords(centers, progress),
      );
    },

    async assign(centers, withLabels, progress) {
      const moves = movesOf(previous, centers, plan);
      previous = centers;
      const found: Gathered = {
        closeCalls: [],
        changed: false,
        sums: new Float64Array(summands ? mostCenters * summands.width * summands.places : 0),
        counts: new Int32Array(mostCenters),
        firsts: new Int32Array(mostCenters).fill(size),
        labels: withLabels ? new Int32Array(size) : undefined,
      };
      if (shards.length === 0) shards = await spread(progress);
      for (const pairs of pending.splice(0))
        await Promise.all(shards.map((shard) => shard.relabel(pairs, progress)));
      await Promise.all(shards.map((shard) => shard.assign(centers, moves, found, progress)));
      return Object.assign(found, { closeCalls: concat(found.closeCalls) });
    },

    relabel(pairs) {
      if (pairs.length > 0) pending.push(pairs);
    },

    async labels() {
      const labels = new Int32Array(size);
      await Promise.all(shards.map((shard) => shard.readLabels(labels)));
      for (const pairs of pending)
        for (let at = 0; at < pairs.length; at += 2) labels[pairs[at]] = pairs[at + 1];
      return labels;
    },

    release() {
      for (const shard of shards) shard.release();
    },
  };
}
