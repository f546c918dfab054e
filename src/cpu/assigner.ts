import { type Assigner, type Bounded, LANES, offsetOf, type Packed, UNCLEAR } from '../backend.ts';
import { addTerms, type Terms } from '../structures/exact-sums.ts';
import type { Machine } from './machine.ts';
import { squaredChordsTo } from './squared-chords.ts';

/** Coordinate pairs between chances to yield. */
const SLICE = 2 ** 27;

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
  const [pointsAt, slacks] = [machine.put(points.values), machine.put(points.slack)];
  const [margins, verdictsAt, run] = [8 * size, 4 * size, 4 * LANES * dimensions].map((bytes) =>
    machine.allocate(bytes),
  );
  const sums = new Float64Array(terms ? mostCenters * terms.width * terms.places : 0);
  const summed = new Int32Array(size).fill(UNCLEAR);
  let previous: Packed | undefined;

  function moveSums(terms: Terms, verdicts: Int32Array): void {
    for (let row = 0; row < size; row++) {
      if (verdicts[row] === summed[row]) continue;
      if (summed[row] >= 0) addTerms(terms, row, sums, summed[row], -1);
      if (verdicts[row] >= 0) addTerms(terms, row, sums, verdicts[row], 1);
      summed[row] = verdicts[row];
    }
  }

  return {
    squaredChords: async (centers) => squaredChordsTo(machine, centers, pointsAt, size),
    async assign(centers, pace) {
      const k = centers.size;
      const [centersAt, losses] = [
        machine.put(centers.values),
        machine.put(lossesOf(previous, centers, relative)),
      ];
      previous = centers;
      const step = Math.ceil(SLICE / (k * dimensions * LANES)) * LANES;
      for (let first = 0; first < size; first += step) {
        const range = [pointsAt, first, Math.min(size, first + step), dimensions];
        const scanned = machine.code.assign(
          ...range,
          centersAt,
          k,
          relative,
          slacks,
          losses,
          margins,
          verdictsAt,
          run,
        );
        machine.work.pairs += k * scanned;
        await pace.step(first / size);
      }
      machine.free(centersAt, losses);
      const verdicts = new Int32Array(machine.read(verdictsAt, 4 * size));
      if (terms) moveSums(terms, verdicts);
      return { verdicts, sums: sums.slice() };
    },
    release: () => machine.free(pointsAt, slacks, margins, verdictsAt, run),
  };
}
