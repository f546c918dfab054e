import nearestAll from '../../shaders/nearest-all.wgsl';
import nearestSort from '../../shaders/nearest-sort.wgsl';
import nearestTree from '../../shaders/nearest-tree.wgsl';
import {
  LANES,
  leavesOf,
  type Nearest,
  type NearestRequest,
  padded,
  type Search,
  type Targets,
} from '../backend.ts';
import type { Pace } from '../call/pace.ts';
import { pickPacked, pickPadded, slicePacked, wholeRuns } from '../packed.ts';
import { where } from '../structures/arrays.ts';
import type { Session, Step } from './session.ts';
import { putShards } from './shards.ts';

/** Bytes of queries, or of heaps, in one batch. */
const BATCH_BYTES = 2 ** 25;
const ENTRY_BYTES = 8;
/** A slice must scan this many runs to repay filling heaps of its own. */
const SLICE_RUNS = 8;
const MAX_SLICES = 64;
/** The last target in the list of a walk that met too many nodes, as from the centre of a ring. */
const GAVE_UP = -2;

/** The queries on the device. `size` is padded. */
interface Batch {
  params: { size: number; dimensions: number; count: number; ward: number; slices: number };
  buffers: Step['buffers'];
}

/** The `Query` structs of shaders/lib/search.wgsl. */
function asksOf(
  { queryGroups, queryTraits, cutoffs }: NearestRequest,
  start: number,
  size: number,
): Float32Array {
  const asks = new Float32Array(3 * size);
  const integers = new Int32Array(asks.buffer);
  for (let q = 0; q < size; q++) {
    integers[3 * q] = queryGroups[start + q];
    asks[3 * q + 1] = queryTraits[start + q];
    asks[3 * q + 2] = cutoffs[start + q];
  }
  return asks;
}

/** The same request for only these queries. */
function narrowed(request: NearestRequest, kept: Int32Array): NearestRequest {
  return {
    ...request,
    queries: pickPacked(request.queries, kept),
    queryGroups: pickPadded(request.queryGroups, kept),
    queryTraits: pickPadded(request.queryTraits, kept),
    cutoffs: pickPadded(request.cutoffs, kept),
  };
}

export function search(session: Session, { points, boxes }: Targets): Search {
  const { hardware } = session;
  const { dimensions } = points;
  const runs = padded(points.size) / LANES;
  const shards = putShards(session, points);
  // The walk needs every target in one buffer.
  const tree = boxes && shards.length === 1 ? session.put('boxes', boxes) : undefined;
  const leaves = leavesOf({ points, boxes });
  const walkPairs = (count: number): number =>
    Math.min(points.size, (32 + 4 * count) * 2 ** (dimensions / 1.5));
  // Scattered loads make a pair in the walk about as dear as 8 in a block.
  const walkCost = (count: number): number => 8 * dimensions * walkPairs(count);

  async function compareAll({ params, buffers }: Batch, pace: Pace): Promise<void> {
    const { size, slices } = params;
    const runCost = size * LANES * dimensions;
    for (const shard of shards) {
      const shardRun = shard.start / LANES;
      const shardEnd = shardRun + padded(shard.size) / LANES;
      for (let firstRun = shardRun, endRun = 0; firstRun < shardEnd; firstRun = endRun) {
        const each = Math.min(
          hardware.budget / (runCost * slices),
          hardware.maxSteps / (dimensions + params.count),
        );
        endRun = Math.min(shardEnd, firstRun + slices * Math.ceil(each));
        const step = {
          kernel: nearestAll,
          params: { ...params, firstRun, endRun, shardRun },
          buffers: { ...buffers, points: shard.buffer },
          threads: size / 4,
          slices,
        };
        session.dispatch([step], runCost * (endRun - firstRun));
        if (endRun < runs) await session.throttle();
        await pace.step(endRun / runs);
      }
    }
  }

  function walk({ params, buffers }: Batch, boxes: GPUBuffer): void {
    const step = {
      kernel: nearestTree,
      params: { ...params, leaves, nodes: runs * LANES, mostNodes: 256 + 4 * walkPairs(params.count) },
      buffers: { ...buffers, points: shards[0].buffer, boxes },
      threads: params.size,
    };
    // Its cost is only a guess, which must not teach the budget.
    session.dispatch([step]);
  }

  async function inBatches(request: NearestRequest, pace: Pace, tree?: GPUBuffer): Promise<Nearest> {
    const { count, queries } = request;
    const listBytes = ENTRY_BYTES * count;
    const targets = new Int32Array(queries.size * count);
    const keys = new Float32Array(targets.length);
    const tags = {
      groups: session.put('groups', request.groups),
      traits: session.put('traits', request.traits),
    };
    for (let start = 0, size = 0; start < queries.size; start += size) {
      const fits = Math.min(2 ** 20, BATCH_BYTES / Math.max(listBytes, 4 * dimensions));
      const batch = slicePacked(
        queries,
        start,
        wholeRuns(tree ? Math.min(fits, hardware.budget / walkCost(count)) : fits),
      );
      size = padded(batch.size);
      const wanted = Math.min(
        (4 * hardware.threads) / size,
        runs / SLICE_RUNS,
        MAX_SLICES,
        hardware.maxSteps / count,
      );
      const slices = tree ? 1 : Math.ceil(Math.min(wanted, BATCH_BYTES / (size * listBytes)));
      const params = { size, dimensions, count, ward: Number(request.ward), slices };
      const own = {
        queries: session.put('queries', batch.values),
        asks: session.put('asks', asksOf(request, start, size)),
        heaps: session.allocate('heaps', slices * size * listBytes),
      };
      const buffers = { ...tags, ...own };
      const stage = pace.part(start / queries.size, (start + batch.size) / queries.size);
      if (tree) walk({ params, buffers }, tree);
      else {
        await compareAll({ params, buffers }, stage);
        session.work.pairs += batch.size * points.size;
      }
      session.dispatch([{ kernel: nearestSort, params, buffers, threads: size }]);

      const [entries] = await session.read([own.heaps, batch.size * listBytes]);
      const [floats, integers] = [new Float32Array(entries), new Int32Array(entries)];
      for (let e = 0, at = start * count; e < floats.length; e += 2, at++) {
        keys[at] = floats[e];
        targets[at] = integers[e + 1];
      }
      session.free(...Object.values(own));
      await stage.step(1);
    }
    session.free(tags.groups, tags.traits);
    return { targets, keys };
  }

  return {
    async nearest(request, pace) {
      const { count, queries } = request;
      const found = await inBatches(request, pace, tree);
      const left = where(queries.size, (q) => found.targets[(q + 1) * count - 1] === GAVE_UP);
      if (left.length === 0) return found;
      const { targets, keys } = await inBatches(narrowed(request, left), pace.part(1, 1));
      for (const [i, q] of left.entries()) {
        found.targets.set(targets.subarray(i * count, (i + 1) * count), q * count);
        found.keys.set(keys.subarray(i * count, (i + 1) * count), q * count);
      }
      return found;
    },
    release: () => session.free(...shards.map((shard) => shard.buffer), ...(tree ? [tree] : [])),
  };
}
