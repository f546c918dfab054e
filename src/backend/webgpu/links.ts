import linksEdges from '../../../shaders/links-edges.wgsl';
import linksOpen from '../../../shaders/links-open.wgsl';
import linksReach from '../../../shaders/links-reach.wgsl';
import type { Bounded, Links } from '../contract.ts';
import { Compacted } from './compacted.ts';
import { ASK_WORDS, type Finder } from './finder.ts';
import type { Kernel } from './kernel.ts';
import type { Session } from './session.ts';

/**
 * One point in this many searches first. Its results bound the components' shortest edges, which prunes the other
 * searches.
 */
const SAMPLE_STRIDE = 16;
/** Points in one dispatch, within every device's limit on workgroups. */
const MOST_POINTS = 2 ** 21;

export function links(session: Session, finder: Finder, points: Bounded, count: number): Links | undefined {
  const { size, relative, horizon } = points;
  if (size > MOST_POINTS || 8 * size * count >= session.hardware.maxBytes) return undefined;
  const edges = new Compacted(session, 'edges', size * count, 2);
  const open = new Compacted(session, 'open points', size, ASK_WORDS);
  const own = {
    // The lists start as zeros, which rule nothing out, so every point searches in the first round.
    lists: session.allocate('lists', 8 * size * count),
    slacks: session.put('slacks', new Float32Array(points.slack)),
    reach: session.allocate('reach', 4 * size),
    edges: edges.buffer,
    asks: open.buffer,
  };
  edges.expected = Math.ceil(0.6 * size);
  let rounds = 0;

  return {
    async contenders(components, resting, progress) {
      const groups = session.put('groups', components);
      const modifiers = session.allocate('modifiers', components.byteLength);
      const record = (kernel: Kernel, more?: Record<string, number>, threads = size): void => {
        const params = { size, count, relative, horizon, resting, ...more };
        session.record({ kernel, params, buffers: { ...own, groups }, threads, turns: count + 2 });
      };
      const listOpen = (stride: number, relisting: boolean): void => {
        open.reset();
        record(linksOpen, { stride, relisting: Number(relisting), limited: Number(Boolean(finder.tree)) });
      };
      session.clear(own.reach);
      if (rounds++ > 0) record(linksReach, { asked: 0 });
      // In early rounds the bounds are tight anyway, so a first search on a sample would not pay.
      const strides = finder.tree && rounds > 3 ? [SAMPLE_STRIDE, 1] : [1];
      for (const stride of strides) {
        listOpen(stride, true);
        const job = { asks: open.buffer, size: await open.count(), count, ward: false, groups, modifiers };
        if (job.size === 0) continue;
        await finder.find({ ...job, lists: own.lists, slots: size }, progress.items(0, stride));
        record(linksReach, { asked: job.size }, job.size);
      }
      listOpen(1, false);
      edges.reset();
      record(linksEdges);
      const read = await session.read(edges.part, open.part);
      const [pairs, asks] = [await edges.entries(read[0]), await open.entries(read[1])];
      // Each round at least halves the components.
      edges.expected = Math.ceil(edges.expected / 4);
      session.free(groups, modifiers);
      // Threads append in any order.
      return { edges: pairs, open: asks.filter((_, at) => at % ASK_WORDS === 0).sort() };
    },
    release: () => session.free(...Object.values(own)),
  };
}
