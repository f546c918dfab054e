import nearestAll from '../../../shaders/nearest-all.wgsl';
import nearestAllFolded from '../../../shaders/nearest-all-folded.wgsl';
import nearestAllTiled from '../../../shaders/nearest-all-tiled.wgsl';
import nearestBegin from '../../../shaders/nearest-begin.wgsl';
import nearestLeft from '../../../shaders/nearest-left.wgsl';
import nearestSort from '../../../shaders/nearest-sort.wgsl';
import nearestTree from '../../../shaders/nearest-tree.wgsl';
import { SQUARES } from '../../base/kernel-constants.ts';
import type { Progress } from '../../base/progress.ts';
import { LANES, type Packed, padded } from '../contract.ts';
import { Compacted } from './compacted.ts';
import type { Step } from './recording.ts';
import { evenly, scan, slicesFor } from './scan.ts';
import type { Session } from './session.ts';
import type { Shard } from './shards.ts';
import { fasterOf } from './tuning.ts';

// Sizes of the structs `Ask` and `Query` in shaders/lib/ask.wgsl, and of `Entry` in heap.wgsl.
export const ASK_WORDS = 3;
const QUERY_BYTES = 28;
const ENTRY_BYTES = 8;
/** Bytes of queries, or of heaps, in one batch. */
export const BATCH_BYTES = 2 ** 25;
/** The fewest stripes per slice. Each slice fills its own heaps, which fewer stripes would not repay. */
const SLICE_STRIPES = 4;
/** The cost of one loop iteration of a tree walk, in coordinate pairs. It is high because the loads are scattered. */
const WALK_ITERATION_COST = 16;
/** The fewest loop iterations that a walk gets per dispatch. Nearly every walk in two dimensions ends within them. */
const FEWEST_WALK_ITERATIONS = 1024;

/** A search whose queries and results are on the device. */
export interface Job {
  /** The queries: a `Compacted` list of `size` `Ask` structs. */
  asks: GPUBuffer;
  size: number;
  /** The query points, if they are not among the targets. */
  others?: Shard[];
  count: number;
  ward: boolean;
  groups: GPUBuffer;
  modifiers: GPUBuffer;
  /** Receives the results: `count` keys for each of `slots` lists, followed by as many targets. */
  lists: GPUBuffer;
  slots: number;
}

interface Tree {
  boxes: GPUBuffer;
  leaves: number;
}

/** Encodes queries as a list of `Ask` structs. Query q's result goes to slot q. */
export function asksOf(positions: Int32Array, cutoffs: Float32Array): Int32Array {
  const asks = new Int32Array(1 + ASK_WORDS * positions.length);
  const floats = new Float32Array(asks.buffer);
  for (let q = 0, at = 1; q < positions.length; q++, at += ASK_WORDS) {
    asks[at] = positions[q];
    asks[at + 1] = q;
    floats[at + 2] = cutoffs[q];
  }
  return asks;
}

/** One batch of a job's queries, copied together. `params.size` is padded to whole stripes. */
type Batch = Pick<Step, 'params' | 'buffers'>;

/** The loop iterations of one insertion into a heap of `count` entries. */
const heapTurns = (count: number): number => Math.log2(count) + 2;

/** Searches targets that are on the device, by walking their box tree or by comparing all pairs. */
export class Finder {
  private readonly session: Session;
  private readonly points: Omit<Packed, 'values'>;
  private readonly shards: Shard[];
  /** Absent when searches compare all pairs. */
  readonly tree?: Tree;

  constructor(session: Session, points: Omit<Packed, 'values'>, shards: Shard[], tree?: Tree) {
    this.session = session;
    this.points = points;
    this.shards = shards;
    this.tree = tree;
  }

  find(job: Job, progress: Progress): Promise<void> {
    return this.tree ? this.walk(job, this.tree, progress) : this.compareAll(job, progress);
  }

  /** The most queries in a batch. */
  private room({ count }: Job): number {
    return Math.min(2 ** 20, BATCH_BYTES / Math.max(ENTRY_BYTES * count, 4 * this.points.dimensions));
  }

  /**
   * For each batch of queries: copies them together, calls `fill` to fill their heaps, and sorts those into the lists.
   */
  private async inBatches(
    job: Job,
    size: number,
    slices: number,
    progress: Progress,
    fill: (batch: Batch, progress: Progress) => Promise<void>,
  ): Promise<void> {
    const { session } = this;
    const { dimensions } = this.points;
    const { count, asks, groups, modifiers, lists, slots } = job;
    const own = {
      queries: session.allocate('queries', 4 * size * dimensions),
      states: session.allocate('states', QUERY_BYTES * size),
      heaps: session.allocate('heaps', ENTRY_BYTES * count * size * slices),
    };
    const buffers = { ...own, asks, groups, modifiers, lists };
    for (let first = 0; first < job.size; first += size) {
      const asked = Math.min(size, job.size - first);
      const threads = padded(asked);
      const params = {
        first,
        asked,
        size: threads,
        dimensions,
        count,
        ward: Number(job.ward),
        slices,
        slots,
      };
      for (const { start, size, buffer } of job.others ?? this.shards) {
        session.record({
          kernel: nearestBegin,
          params: { ...params, start, end: start + size, outside: Number(Boolean(job.others)) },
          buffers: { ...buffers, points: buffer },
          threads,
          slices,
          turns: dimensions + count,
        });
      }
      await fill({ params, buffers }, progress.items(first, job.size, asked));
      const each = Math.floor(session.hardware.maxTurns / heapTurns(count) / 2);
      for (let top = count; top > 0; top -= each) {
        const bottom = Math.max(0, top - each);
        const turns = (top - bottom + (slices - 1) * count) * heapTurns(count);
        session.record({
          kernel: nearestSort,
          params: { ...params, top, bottom },
          buffers,
          threads: asked,
          turns,
        });
      }
    }
    session.free(...Object.values(own));
  }

  private async compareAll(job: Job, progress: Progress): Promise<void> {
    const { session, points } = this;
    const { hardware } = session;
    const { dimensions, fold = SQUARES } = points;
    const { count } = job;
    const stripes = padded(points.size) / LANES;
    const pairs = job.size * points.size;
    const fastest = fold
      ? nearestAllFolded
      : await fasterOf(session, [nearestAll, nearestAllTiled], dimensions, pairs * dimensions);
    const size = evenly(job.size, this.room(job));
    // Limit the slices: one thread merges all of a query's slices, and that must not take longer than slicing saves.
    const most = Math.min(
      stripes / SLICE_STRIPES,
      Math.sqrt((4 * stripes * dimensions) / count),
      hardware.maxTurns / (2 * count * heapTurns(count)) - 4,
      (2 * BATCH_BYTES) / (ENTRY_BYTES * count * size),
    );
    const kernel = !fold && most < fastest.workgroup[1] ? nearestAll : fastest;
    const slices = slicesFor(hardware, kernel, size / 4, dimensions, most);
    await this.inBatches(job, size, slices, progress, async ({ params, buffers }, stage) => {
      for (const shard of this.shards) {
        const shardStripe = shard.start / LANES;
        const end = shardStripe + padded(shard.size) / LANES;
        const step = {
          kernel,
          params: { ...params, fold, shardStripe },
          buffers: { ...buffers, points: shard.buffer },
          threads: params.size / 4,
          slices,
          turns: 4 * LANES * heapTurns(count),
        };
        await scan(session, step, shardStripe, end, stage.part(shardStripe / stripes, end / stripes));
      }
    });
    session.work.pairs += pairs;
  }

  /**
   * Searches by walking the box tree. A walk pauses at a limit of loop iterations and resumes in the next dispatch.
   * Once the unfinished walks have cost as much as comparing all pairs would, their queries are searched that way
   * instead. That happens when few are left, or when boxes prune little, as for a query at the centre of a ring.
   */
  private async walk(job: Job, { boxes, leaves }: Tree, progress: Progress): Promise<void> {
    const { session, points } = this;
    const { budget, threads, maxTurns } = session.hardware;
    const { dimensions } = points;
    const usual = dimensions * Math.min(points.size, (32 + 4 * job.count) * 2 ** (dimensions / 1.5));
    const size = evenly(
      job.size,
      Math.min(this.room(job), Math.max(2 * threads, budget / (WALK_ITERATION_COST * usual))),
    );
    // A walk pauses only between leaves.
    const leafTurns = 5 * dimensions + 16 + LANES * heapTurns(job.count);
    const turns = Math.min(
      maxTurns - leafTurns,
      Math.max(FEWEST_WALK_ITERATIONS, budget / (WALK_ITERATION_COST * Math.max(size, threads))),
    );
    const left = new Compacted(session, 'walks left', job.size, ASK_WORDS);
    const givenUp = new Compacted(session, 'walks given up', job.size, ASK_WORDS);
    let someGivenUp = false;
    await this.inBatches(job, size, 1, progress, async ({ params, buffers }, stage) => {
      const step: Step = {
        kernel: nearestTree,
        params: {
          ...params,
          leaves,
          nodes: padded(points.size),
          turns,
          hitTurns: Math.ceil(heapTurns(job.count)),
        },
        buffers: { ...buffers, points: this.shards[0].buffer, boxes },
        threads: params.size,
        turns: turns + leafTurns,
        cost: WALK_ITERATION_COST * turns * params.size,
        mayEndEarly: true,
      };
      const listInto = ({ buffer }: Compacted): void =>
        session.record({
          kernel: nearestLeft,
          params,
          buffers: { ...buffers, asks: buffer },
          threads: params.size,
          turns: 0,
        });
      for (let spent = 0, walking = params.asked; walking > 0; ) {
        for (const until = spent + Math.max(usual, spent / 2); spent < until; spent += turns) {
          await session.throttle();
          await stage.step(spent / (spent + usual));
          session.record(step);
        }
        left.reset();
        listInto(left);
        walking = await left.count();
        if (
          walking === 0 ||
          walking * points.size * dimensions > WALK_ITERATION_COST * spent * Math.max(walking, threads)
        )
          continue;
        listInto(givenUp);
        someGivenUp = true;
        break;
      }
    });
    if (someGivenUp)
      await this.compareAll({ ...job, asks: givenUp.buffer, size: await givenUp.count() }, progress.at(1));
    session.free(left.buffer, givenUp.buffer);
  }
}
