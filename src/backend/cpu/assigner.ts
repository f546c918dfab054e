// The CPU's `Assigner`, with one `Shard` per core. Sums are exact, so how the points are split changes no result.

import { concat } from '../../base/arrays.ts';
import type { Summands } from '../../base/exact-sums.ts';
import type { Progress } from '../../base/progress.ts';
import { type Assigner, LANES, offsetOf, type Packed, padded, type Rows } from '../contract.ts';
import { coarseScale, inVectors } from './coarse.ts';
import { shardsOf, sideBySide } from './core.ts';
import type { Machine } from './machine.ts';
import { type Gathered, type Plan, Shard } from './shard.ts';

/**
 * The fewest points per shard. With fewer, reading back the shard's sums on each pass costs more than a thread saves.
 */
const FEWEST_POINTS = 2048;
/** The passes that a job is assumed to make, when deciding how many threads it is worth. */
const EXPECTED_PASSES = 8;

/**
 * Log₂ of the centres per group; each point keeps a lower bound per group. Groups are large enough that skipping one
 * saves time, and few enough that the bounds take no more memory than the points.
 */
function groupShiftOf(centers: number, dimensions: number): number {
  const most = Math.max(4, Math.min(32, dimensions));
  const stripes = Math.max(1, 48 / (dimensions + 16), centers / LANES / most);
  return 4 + Math.ceil(Math.log2(stripes));
}

/**
 * How far each centre has moved, followed by the longest move in each group. Moves are enlarged a little, because a
 * chord's error bound grows with the chord.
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
  // With one group, only the difference between a point's upper and lower bound matters. The longest move is already
  // taken off the lower bound, so that centre's own points need add only the second longest to their upper bound.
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
  /** Label changes from `relabel`. It cannot await, so the next `assign` applies them. */
  const pending: Int32Array[] = [];

  async function makeShards(progress: Progress): Promise<Shard[]> {
    const cost = EXPECTED_PASSES * size * padded(mostCenters) * (dimensions + 8);
    const cores = await machine.cores(cost, size / FEWEST_POINTS);
    return shardsOf(cores, size, (core, first, count) => Shard.of(core, plan, first, count, progress));
  }

  return {
    async squaredChords(centers, progress) {
      if (shards.length === 0) shards = await makeShards(progress);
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
      if (shards.length === 0) shards = await makeShards(progress);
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
