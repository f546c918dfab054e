import { type Assigner, type Bounded, LANES, offsetOf, type Packed } from '../backend.ts';
import type { Terms } from '../structures/exact-sums.ts';
import { coarseScale, putCoarse } from './coarse.ts';
import type { Machine } from './machine.ts';
import { MovedSums } from './moved-sums.ts';
import { squaredChordsTo } from './squared-chords.ts';

/** Coordinate pairs between chances to yield. */
const SLICE = 2 ** 27;
/** Coordinates of all centres, from which the integer filter repays its cost for each point. */
const WORTH_FILTERING = 128;

/**
 * By the triangle inequality, the most that a point of each centre can lose of its margin: its own centre's
 * move and the longest other. The error bound grows with the chords, which `relative` covers.
 */
function lossesOf(before: Packed | undefined, after: Packed, relative: number): Float64Array {
  const { size, dimensions } = after;
  const moves = new Float64Array(Math.max(size, before?.size ?? 0));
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

export function assigner(machine: Machine, points: Bounded, mostCenters: number, terms?: Terms): Assigner {
  const { size, dimensions, relative } = points;
  const { code, work } = machine;
  const [pointsAt, slacks] = [machine.put(points.values), machine.put(points.slack)];
  const [margins, verdictsAt, run] = [8 * size, 4 * size, 4 * LANES * dimensions].map((bytes) =>
    machine.allocate(bytes),
  );
  const filtered = mostCenters * dimensions >= WORTH_FILTERING;
  const scale = filtered ? coarseScale(machine, points) : 0;
  const coarse = filtered ? putCoarse(machine, pointsAt, points, scale) : 0;
  const sums = terms && new MovedSums(machine, terms, size, mostCenters);
  let previous: Packed | undefined;

  return {
    squaredChords: async (centers) => squaredChordsTo(machine, centers, pointsAt, size),
    async assign(centers, pace) {
      const k = centers.size;
      const [centersAt, losses] = [
        machine.put(centers.values),
        machine.put(lossesOf(previous, centers, relative)),
      ];
      const coarseCenters = filtered ? putCoarse(machine, centersAt, centers, scale) : 0;
      previous = centers;
      const step = Math.ceil(SLICE / (k * dimensions * LANES)) * LANES;
      for (let first = 0; first < size; first += step) {
        code.setAssigned(pointsAt, dimensions, centersAt, k, relative, slacks, margins, verdictsAt, run);
        if (filtered) code.setCoarse(coarse, coarseCenters, k, dimensions, scale);
        work.pairs += k * code.assign(first, Math.min(size, first + step), losses, Number(filtered));
        await pace.step(first / size);
      }
      machine.free(centersAt, coarseCenters, losses);
      const verdicts = new Int32Array(machine.read(verdictsAt, 4 * size));
      return { verdicts, sums: sums?.follow(verdicts) ?? new Float64Array() };
    },
    release() {
      machine.free(pointsAt, coarse, slacks, margins, verdictsAt, run);
      sums?.release();
    },
  };
}
