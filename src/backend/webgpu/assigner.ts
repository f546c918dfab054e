import assign from '../../../shaders/assign.wgsl';
import assignTiled from '../../../shaders/assign-tiled.wgsl';
import decide from '../../../shaders/decide.wgsl';
import moveSums from '../../../shaders/move-sums.wgsl';
import pack from '../../../shaders/pack.wgsl';
import { concat } from '../../base/arrays.ts';
import type { Summands } from '../../base/exact-sums.ts';
import type { Progress } from '../../base/progress.ts';
import { type Assigner, LANES, padded, type Rows } from '../contract.ts';
import { wholeStripes } from '../packed.ts';
import { Compacted } from './compacted.ts';
import type { Kernel } from './kernel.ts';
import type { Step } from './recording.ts';
import { BLOCK, evenly, scan, slicesFor, threadsFor } from './scan.ts';
import { scatter } from './scatter.ts';
import type { Session } from './session.ts';
import { acrossShards, SHARD } from './shards.ts';
import { squaredChordsTo } from './squared-chords.ts';
import { fasterOf, RANKS_BYTES } from './tuning.ts';
import { toFloats } from './wide.ts';

/** The cost of adding one value to a cluster's sum, in coordinate pairs. It is high because the atomics contend. */
const TERM_COST = 512;
/** Columns of one point's summands that one thread handles. */
const TERMS_PER_THREAD = 32;
const MOST_QUADS = 2 ** 16;
const MOST_SLICES = 256;

/** A range of points, from `start`, small enough that each of its arrays fits in one buffer. */
interface Shard {
  start: number;
  size: number;
  closeCalls: Compacted;
  buffers: Step['buffers'];
}

/** Uploads a shard's rows and packs them. If the summands are the rows themselves, they share the upload. */
function putShard(session: Session, rows: Rows, start: number, size: number, summands?: Summands): Shard {
  const { dimensions, scale, perNorm, floor } = rows;
  const own = <T extends Summands['values'] | Int32Array>(values: T, width: number): T =>
    values.subarray(start * width, (start + size) * width) as T;
  const given = {
    rows: session.put('rows', own(rows.values, dimensions)),
    shift: session.put('shift', rows.shift),
  };
  const closeCalls = new Compacted(session, 'close calls', size, 3);
  const buffers: Step['buffers'] = {
    queries: session.allocate('points', 4 * padded(size) * dimensions),
    slacks: session.allocate('slacks', 4 * size),
    labels: session.allocate('labels', 4 * size),
    moves: session.allocate('moves', 8 * size),
    copies: session.put('copies', summands?.copies ? own(summands.copies, 1) : new Int32Array(size).fill(1)),
    closeCalls: closeCalls.buffer,
  };
  const params = { size, dimensions, scale, perNorm, floor };
  session.record({
    kernel: pack,
    params,
    buffers: { ...buffers, ...given },
    threads: size,
    turns: dimensions,
  });
  session.free(given.shift);
  if (summands?.values === rows.values) buffers.summands = given.rows;
  else {
    session.free(given.rows);
    if (summands) buffers.summands = session.put('summands', own(summands.values, summands.width));
  }
  return { start, size, closeCalls, buffers };
}

function moveAll(session: Session, summands: Summands, size: number, buffers: Step['buffers']): void {
  const { budget, threads } = session.hardware;
  const { width, lowest, places, values } = summands;
  const slices = Math.ceil(width / TERMS_PER_THREAD);
  const step = evenly(size, Math.max((2 * threads) / slices, budget / (TERM_COST * width)));
  const float32 = Number(values instanceof Float32Array);
  for (let first = 0; first < size; first += step) {
    const end = Math.min(size, first + step);
    session.record({
      kernel: moveSums,
      params: { first, end, width, each: TERMS_PER_THREAD, float32, lowest, places },
      buffers,
      threads: end - first,
      slices,
      turns: TERMS_PER_THREAD,
      cost: (end - first) * width * TERM_COST,
      mayEndEarly: true,
    });
  }
}

/** Decodes labels that were read back. The device stores label + 1, so that a new buffer of zeros means "no label". */
function labelsOf(read: ArrayBuffer[]): Int32Array {
  const labels = concat(read.map((part) => new Int32Array(part)));
  for (let p = 0; p < labels.length; p++) labels[p]--;
  return labels;
}

/**
 * The GPU's `Assigner`. Given `run`, every `run.size` points form a separate k-means run with its own `run.labels`
 * centres; see runs.ts.
 */
export function assigner(
  session: Session,
  rows: Rows,
  mostCenters: number,
  summands?: Summands,
  run = { size: rows.size, labels: 0 },
): Assigner {
  const { dimensions, relative } = rows;
  const { hardware } = session;
  const rowBytes = Math.max(4 * dimensions, (summands?.values.byteLength ?? 0) / rows.size);
  const sumBytes = summands ? 8 * mostCenters * summands.width * summands.places : 0;
  const tallyBytes = 4 + 8 * mostCenters;
  const shared = {
    sums: session.allocate('sums', sumBytes),
    tally: session.allocate('tally', tallyBytes),
    points: session.allocate('centres', 4 * padded(mostCenters) * dimensions),
  };
  const shards: Shard[] = [];
  const shardSize = evenly(rows.size, wholeStripes(Math.min(SHARD, hardware.maxBytes / rowBytes)));
  for (let start = 0; start < rows.size; start += shardSize) {
    shards.push(putShard(session, rows, start, Math.min(shardSize, rows.size - start), summands));
  }
  const labelParts = shards.map(({ size, buffers }): [GPUBuffer, number] => [buffers.labels, 4 * size]);
  let ranks = session.allocate('ranks', 0);

  /** Ranks a shard's centres and decides its labels, a batch of points at a time. */
  async function label(
    { start, size, buffers: own }: Shard,
    kernel: Kernel,
    centers: number,
    progress: Progress,
  ): Promise<void> {
    const stripes = padded(centers) / LANES;
    const all = Math.ceil(size / 4);
    const filling = threadsFor(hardware, dimensions) / kernel.workgroup[1];
    const batch = evenly(
      all,
      Math.min(MOST_QUADS, Math.max(filling, hardware.budget / (BLOCK * stripes * dimensions))),
    );
    const slices = slicesFor(hardware, kernel, batch, dimensions, Math.min(stripes, MOST_SLICES));
    if (ranks.size < RANKS_BYTES * batch * slices) {
      session.free(ranks);
      ranks = session.allocate('ranks', RANKS_BYTES * batch * slices);
    }
    const buffers = { ...shared, ...own, ranks };
    for (let firstQuad = 0; firstQuad < all; firstQuad += batch) {
      const quads = Math.min(batch, all - firstQuad);
      const params = {
        firstQuad,
        quads,
        dimensions,
        centers,
        slices,
        relative,
        start,
        size,
        mostCenters,
        runSize: run.size,
        runLabels: run.labels,
      };
      const stage = progress.items(firstQuad, all, quads);
      await scan(session, { kernel, params, buffers, threads: quads, slices, turns: 0 }, 0, stripes, stage);
      session.record({ kernel: decide, params, buffers, threads: quads, turns: slices + 4 });
    }
    if (summands) moveAll(session, summands, size, buffers);
  }

  return {
    squaredChords: (centers) =>
      acrossShards(shards, centers.size, ({ size, buffers }) =>
        squaredChordsTo(session, centers, buffers.queries, size),
      ),

    async assign(centers, withLabels, progress) {
      const pairs = rows.size * centers.size;
      // The tiled kernel needs the same centres for all of a workgroup's points, so it cannot serve several runs.
      const kernel = run.labels
        ? assign
        : await fasterOf(session, [assign, assignTiled], dimensions, pairs * dimensions);
      session.write(shared.points, centers.values);
      // Clear the changed flag and the first points. The counts after them carry over between passes.
      session.clear(shared.tally, 4 + 4 * mostCenters);
      for (const shard of shards) {
        shard.closeCalls.reset();
        await label(shard, kernel, centers.size, progress.items(shard.start, rows.size, shard.size));
      }
      session.work.pairs += pairs;

      const [sums, tallied, ...read] = await session.read(
        [shared.sums, sumBytes],
        [shared.tally, tallyBytes],
        ...shards.map(({ closeCalls }) => closeCalls.part),
        ...(withLabels ? labelParts : []),
      );
      const lists: Int32Array[] = [];
      for (const [i, { closeCalls }] of shards.entries()) lists.push(await closeCalls.entries(read[i]));
      const tally = new Int32Array(tallied);
      return {
        changed: tally[0] !== 0,
        closeCalls: concat(lists),
        sums: toFloats(sums),
        firsts: tally.subarray(1, 1 + mostCenters).map((flipped) => (flipped ? ~flipped : rows.size)),
        counts: tally.subarray(1 + mostCenters),
        labels: withLabels ? labelsOf(read.slice(shards.length)) : undefined,
      };
    },

    relabel(pairs) {
      const own = shards.map((): number[] => []);
      for (let at = 0; at < pairs.length; at += 2) {
        own[Math.floor(pairs[at] / shardSize)].push(pairs[at] % shardSize, pairs[at + 1] + 1);
      }
      for (const [i, { buffers }] of shards.entries())
        scatter(session, buffers.labels, Int32Array.from(own[i]));
    },

    labels: async () => labelsOf(await session.read(...labelParts)),

    release: () =>
      session.free(ranks, ...[shared, ...shards.map(({ buffers }) => buffers)].flatMap(Object.values)),
  };
}
