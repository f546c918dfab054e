import { OUTSIDE } from '../../base/kernel-constants.ts';
import { LANES, leavesOf, type Packed, padded, type Search, type Targets } from '../contract.ts';
import { pickPacked, pickPadded } from '../packed.ts';
import { coarseScale, putCoarse, putRows, squaredNorm } from './coarse.ts';
import type { Machine } from './machine.ts';

/** Queries that share each stripe of targets while it is in the first-level cache. */
const QUERY_BLOCK = 64;
/** Coordinate pairs between chances to yield. */
const SLICE = 2 ** 28;

export function search(machine: Machine, { points, boxes }: Targets): Search {
  const { code, work } = machine;
  const { dimensions } = points;
  const stripes = padded(points.size) / LANES;
  const pointsAt = machine.put(points.values);
  const boxesAt = boxes ? machine.put(boxes) : 0;
  const runsInSlice = Math.ceil(SLICE / (QUERY_BLOCK * LANES * dimensions));
  const scale = boxes ? 0 : coarseScale(machine, points.size, (point) => squaredNorm(points, point));
  /** What comparing all pairs needs beside packed points: a coarse copy, and one by rows. */
  const copy = (address: number, packed: Packed): number[] =>
    boxes ? [] : [putCoarse(machine, address, packed, scale), putRows(machine, address, packed)];
  const copies = copy(pointsAt, points);

  return {
    async nearest(request, progress) {
      const { count, queries: asked } = request;
      const own = asked instanceof Int32Array;
      const queries = own ? pickPacked(points, asked) : asked;
      const bytes = 4 * count * queries.size;
      const slots = padded(queries.size);
      const given = [
        request.groups,
        request.modifiers,
        own ? pickPadded(request.groups, asked) : new Int32Array(slots).fill(OUTSIDE),
        own ? pickPadded(request.modifiers, asked) : new Float32Array(slots),
        request.cutoffs,
      ];
      const blocks = given.map((array) => machine.put(array));
      const [groups, modifiers, queryGroups, queryModifiers, cutoffs] = blocks;
      const room = code.listBytes(count) * queries.size;
      const [keys, found, gates] = [room, room, boxes ? 0 : 4 * stripes * LANES].map((size) =>
        machine.allocate(size),
      );
      const mirrored = queries === points;
      const queriesAt = mirrored ? pointsAt : machine.put(queries.values);
      const queryCopies = mirrored ? copies : copy(queriesAt, queries);
      if (!mirrored) blocks.push(queriesAt, ...queryCopies);
      code.setTargets(pointsAt, stripes, dimensions, groups, modifiers);
      code.setQueries(queriesAt, queryGroups, queryModifiers, Number(request.ward));
      code.openLists(keys, found, count, cutoffs, queries.size);
      if (!boxes) code.setCopies(...copies, ...queryCopies, scale, gates, points.size);

      for (let first = 0; first < queries.size; first += QUERY_BLOCK) {
        const end = Math.min(queries.size, first + QUERY_BLOCK);
        // Earlier targets have offered themselves already when the queries are the targets.
        const skipped = mirrored ? first : 0;
        if (boxes) work.pairs += LANES * code.scanTree(first, end, boxesAt, leavesOf({ points, boxes }));
        else {
          for (let stripe = skipped / LANES; stripe < stripes; stripe += runsInSlice) {
            if (progress.due) await progress.step();
            code.scanAll(first, end, stripe, Math.min(stripes, stripe + runsInSlice));
          }
          work.pairs += (end - first) * (points.size - skipped);
        }
        code.closeLists(first, end);
        if (progress.due) await progress.step(end / queries.size);
      }

      const nearest = {
        targets: new Int32Array(machine.read(found, bytes)),
        keys: new Float32Array(machine.read(keys, bytes)),
      };
      machine.free(...blocks, keys, found, gates);
      return nearest;
    },
    release: () => machine.free(pointsAt, boxesAt, ...copies),
  };
}
