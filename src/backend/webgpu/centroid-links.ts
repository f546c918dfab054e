import wardAdopt from '../../../shaders/ward-adopt.wgsl';
import wardGather from '../../../shaders/ward-gather.wgsl';
import wardMerge from '../../../shaders/ward-merge.wgsl';
import wardNearest from '../../../shaders/ward-nearest.wgsl';
import { FAR, LISTED } from '../../base/kernel-constants.ts';
import { type CentroidLinks, type Centroids, padded } from '../contract.ts';
import { Compacted } from './compacted.ts';
import { asksOf, Finder } from './finder.ts';
import type { Kernel } from './kernel.ts';
import type { Step } from './recording.ts';
import type { Session } from './session.ts';
import { SHARD } from './shards.ts';

/** The initial `Cluster` structs of shaders/lib/centroids.wgsl: a weight each, and zeros. */
function clustersOf(weights: Float64Array): Float32Array {
  const clusters = new Float32Array(5 * weights.length);
  for (let root = 0; root < weights.length; root++) clusters[5 * root] = weights[root];
  return clusters;
}

export function centroidLinks(
  session: Session,
  { values, weights, ...bound }: Centroids,
): CentroidLinks | undefined {
  const { dimensions } = bound;
  const { maxBytes, maxTurns } = session.hardware;
  const size = weights.length;
  const turns = (2 * LISTED + 1) * (dimensions + 4 * LISTED);
  if (size > SHARD || 4 * padded(size) * Math.max(dimensions + 1, 2 * LISTED) >= maxBytes || turns > maxTurns)
    return undefined;
  const rivals = new Compacted(session, 'rivals', size * LISTED, 2);
  const own = {
    centroids: session.put('centroids', values()),
    clusters: session.put('clusters', clustersOf(weights)),
    candidates: session.allocate('candidates', 8 * LISTED * size),
    roots: session.allocate('roots', 4 * size),
    nearest: session.allocate('nearest', 4 * size),
    rivals: rivals.buffer,
  };
  let round = 1;
  const stepOf = (
    kernel: Kernel,
    threads: number,
    params: Step['params'],
    buffers: Step['buffers'],
  ): Step => ({
    kernel,
    params: { ...bound, round, ...params },
    buffers: { ...own, ...buffers },
    threads,
    turns: kernel === wardNearest ? turns : dimensions + LISTED + 4,
  });

  return {
    async search(roots, open, progress) {
      const slots = padded(roots.length);
      const buffers = {
        points: session.allocate('points', 4 * slots * dimensions),
        groups: session.allocate('groups', 4 * slots),
        modifiers: session.allocate('modifiers', 4 * slots),
        asks: session.put('asks', asksOf(open, new Float32Array(open.length).fill(FAR))),
        lists: session.allocate('lists', 8 * LISTED * open.length),
      };
      session.write(own.roots, roots);
      session.record(stepOf(wardGather, slots, { size: roots.length, padded: slots }, buffers));
      const targets = { size: roots.length, dimensions };
      const finder = new Finder(session, targets, [{ start: 0, size: roots.length, buffer: buffers.points }]);
      await finder.find(
        { ...buffers, size: open.length, slots: open.length, count: LISTED, ward: true },
        progress,
      );
      session.record(stepOf(wardAdopt, open.length, { asked: open.length }, buffers));
      session.free(...Object.values(buffers));
    },

    async nearest(roots) {
      session.write(own.roots, roots);
      rivals.reset();
      session.record(stepOf(wardNearest, roots.length, { size: roots.length }, {}));
      round++;
      const [nearest, read] = await session.read([own.nearest, 4 * roots.length], rivals.part);
      return { nearest: new Int32Array(nearest), rivals: await rivals.entries(read) };
    },

    merge(pairs, merged) {
      const buffers = { pairs: session.put('merges', pairs), merged: session.put('centroids', merged) };
      session.record(stepOf(wardMerge, pairs.length / 2, { size: pairs.length / 2 }, buffers));
      session.free(...Object.values(buffers));
    },

    release: () => session.free(...Object.values(own)),
  };
}
