import { concat } from '../../base/arrays.ts';
import type { Summands } from '../../base/exact-sums.ts';
import { type Assigner, LANES, offsetOf, type Packed, padded, type Rows } from '../contract.ts';
import { coarseScale, putCoarse, putRows } from './coarse.ts';
import type { Machine } from './machine.ts';
import { MovedSums } from './moved-sums.ts';
import { squaredChordsTo } from './squared-chords.ts';

/** Coordinate pairs between chances to yield. */
const SLICE = 2 ** 27;
/** The most points between them, which bounds the log of moves. */
const MOST_POINTS = 2 ** 16;

/**
 * By the triangle inequality, the most that a point of each centre can lose of its margin: its own centre's
 * move and the longest other. The error bound grows with the chords, which `relative` covers.
 */
function lossesOf(before: Packed | undefined, after: Packed, slots: number, relative: number): Float64Array {
  const { size, dimensions } = after;
  const moves = new Float64Array(slots);
  if (before?.size !== size) return moves.fill(Infinity);
  let [longest, second] = [0, 0];
  for (let center = 0; center < size; center++) {
    let squares = 0;
    for (let c = 0, at = offsetOf(center, dimensions); c < dimensions; c++, at += LANES) {
      squares += (after.values[at] - before.values[at]) ** 2;
    }
    const move = Math.sqrt(squares) * (1 + 4 * relative);
    [moves[center], longest, second] = [
      move,
      Math.max(longest, move),
      Math.max(second, Math.min(longest, move)),
    ];
  }
  return moves.map((move) => move + (move === longest ? second : longest));
}

/** The columns of `setRows` in assembly/rows.ts. */
function columnsOf({ dimensions, shift, scale }: Rows): Float32Array {
  const width = 4 * Math.ceil(dimensions / 4);
  const columns = new Float32Array(3 * width).fill(scale, width, width + dimensions);
  columns.set(shift);
  return columns;
}

export function assigner(machine: Machine, rows: Rows, mostCenters: number, summands?: Summands): Assigner {
  const { size, dimensions, relative, perNorm, floor } = rows;
  const { code, work } = machine;
  const given = [rows.values, columnsOf(rows), new Int32Array(size).fill(-1)].map((array) =>
    machine.put(array),
  );
  const [values, columns, labels] = given;
  const room = [
    size * code.coarseRowBytes(dimensions),
    4 * size,
    8 * size,
    4 * mostCenters,
    4 * mostCenters,
    8 * padded(mostCenters),
    4 + 12 * Math.min(size, MOST_POINTS),
    4 + 12 * Math.min(size, MOST_POINTS),
  ].map((bytes) => machine.allocate(bytes));
  const [coarse, norms, margins, firsts, counts, squares, moves, closeCalls] = room;
  const copies = summands?.copies ? machine.put(summands.copies) : 0;
  const sums =
    summands &&
    new MovedSums(machine, summands, mostCenters, summands.values === rows.values ? values : undefined);
  const integers = (address: number, count: number): Int32Array =>
    new Int32Array(code.memory.buffer, address, count);
  code.setRows(values, dimensions, columns);
  const scale = coarseScale(machine, size, code.place);
  let previous: Packed | undefined;
  let packed = 0;

  /** A machine may hold several assigners, and has one in hand. */
  function select(): void {
    code.setRows(values, dimensions, columns);
    code.setPoints(coarse, scale, norms, margins, relative, perNorm, floor);
    code.setLabels(labels, copies, firsts, counts, moves, closeCalls);
  }

  /** Empties a log, and gives the entries that it had. */
  function drain(log: number): number {
    const head = integers(log, 1);
    const [count] = head;
    head[0] = 0;
    return count;
  }

  return {
    async squaredChords(centers) {
      if (!packed) {
        packed = machine.allocate(4 * padded(size) * dimensions);
        select();
        code.packRows(size, packed);
      }
      return squaredChordsTo(machine, centers, packed, size);
    },

    async assign(centers, withLabels, progress) {
      const k = centers.size;
      const centersAt = machine.put(centers.values);
      const losses = machine.put(lossesOf(previous, centers, mostCenters, relative));
      const centerCopies = [
        putCoarse(machine, centersAt, centers, scale),
        putRows(machine, centersAt, centers),
      ];
      const step = Math.min(MOST_POINTS, Math.ceil(SLICE / (Math.max(k, 64) * dimensions)));
      const lists: Int32Array[] = [];
      let changed = false;
      integers(firsts, mostCenters).fill(size);
      for (let first = 0; first < size; first += step) {
        const end = Math.min(size, first + step);
        select();
        code.setCenters(...centerCopies, k, squares);
        if (!previous) code.coarsenRows(first, end, scale, norms, coarse);
        work.pairs += k * code.assign(first, end, losses);
        const moved = drain(moves);
        changed ||= moved > 0;
        sums?.follow(moves + 4, moved);
        lists.push(integers(closeCalls + 4, 3 * drain(closeCalls)).slice());
        await progress.step(first / size);
      }
      previous = centers;
      machine.free(centersAt, losses, ...centerCopies);
      return {
        changed,
        closeCalls: concat(lists),
        sums: sums?.read() ?? new Float64Array(),
        counts: integers(counts, mostCenters).slice(),
        firsts: integers(firsts, mostCenters).slice(),
        labels: withLabels ? integers(labels, size).slice() : undefined,
      };
    },

    relabel(pairs) {
      select();
      const left = new Float64Array(code.memory.buffer, margins, size);
      for (let at = 0; at < pairs.length; at += 2) {
        code.relabel(pairs[at], pairs[at + 1]);
        left[pairs[at]] = 0;
        const moved = drain(moves);
        sums?.follow(moves + 4, moved);
      }
    },

    labels: async () => integers(labels, size).slice(),

    release() {
      machine.free(...given, ...room, copies, packed);
      sums?.release();
    },
  };
}
