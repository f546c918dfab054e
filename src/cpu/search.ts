import { LANES, leavesOf, offsetOf, type Packed, padded, type Search, type Targets } from '../backend.ts';
import type { Machine } from './machine.ts';

/** Queries that share each run of targets while it is in the first-level cache. */
const QUERY_BLOCK = 64;
/** Coordinate pairs between chances to yield. */
const SLICE = 2 ** 28;

/** The power of two that brings nearly all coordinates within `limit`. The rest are clamped. */
function coarseScale({ size, dimensions, values }: Packed, limit: number): number {
  const extents = Float32Array.from({ length: Math.min(size, 64) }, (_, p) => {
    let largest = 1;
    for (let c = 0; c < dimensions; c++)
      largest = Math.max(largest, Math.abs(values[offsetOf(p, dimensions) + c * LANES]));
    return largest;
  });
  return 2 ** Math.floor(Math.log2(limit / extents.sort()[Math.floor(0.9 * extents.length)]));
}

export function search(machine: Machine, { points, boxes }: Targets): Search {
  const { code, work } = machine;
  const { dimensions } = points;
  const runs = padded(points.size) / LANES;
  const pointsAt = machine.put(points.values);
  const boxesAt = boxes ? machine.put(boxes) : 0;
  const runsInSlice = Math.ceil(SLICE / (QUERY_BLOCK * LANES * dimensions));
  const scale = boxes ? 0 : coarseScale(points, code.coarseLimit(dimensions));
  const coarsen = (address: number, size: number): number => {
    if (boxes) return 0;
    const coarse = machine.allocate((padded(size) / LANES) * code.coarseRunBytes(dimensions));
    code.coarsen(address, padded(size) / LANES, dimensions, scale, coarse);
    return coarse;
  };
  const coarsePoints = coarsen(pointsAt, points.size);

  return {
    async nearest(request, pace) {
      const { count, queries } = request;
      const bytes = 4 * count * queries.size;
      const blocks = [
        request.groups,
        request.traits,
        queries.values,
        request.queryGroups,
        request.queryTraits,
        request.cutoffs,
      ].map((array) => machine.put(array));
      const [groups, traits, queriesAt, queryGroups, queryTraits, cutoffs] = blocks;
      const [keys, found] = [machine.allocate(bytes), machine.allocate(bytes)];
      const coarseQueries = coarsen(queriesAt, queries.size);
      code.setTargets(pointsAt, runs, dimensions, groups, traits);
      code.setQueries(queriesAt, queryGroups, queryTraits, Number(request.ward));
      code.openLists(keys, found, count, cutoffs, queries.size);

      for (let first = 0; first < queries.size; first += QUERY_BLOCK) {
        const end = Math.min(queries.size, first + QUERY_BLOCK);
        if (boxes) {
          work.pairs += LANES * code.scanTree(first, end, boxesAt, leavesOf({ points, boxes }));
        } else {
          for (let run = 0; run < runs; run += runsInSlice) {
            if (run > 0) await pace.step();
            code.scanAll(
              first,
              end,
              run,
              Math.min(runs, run + runsInSlice),
              coarsePoints,
              coarseQueries,
              scale,
            );
          }
          work.pairs += (end - first) * points.size;
        }
        code.sortLists(first, end);
        if (pace.due) await pace.step(end / queries.size);
      }

      const nearest = {
        targets: new Int32Array(machine.read(found, bytes)),
        keys: new Float32Array(machine.read(keys, bytes)),
      };
      machine.free(...blocks, keys, found, coarseQueries);
      return nearest;
    },
    release: () => machine.free(pointsAt, boxesAt, coarsePoints),
  };
}
