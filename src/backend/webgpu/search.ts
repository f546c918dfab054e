import { identity } from '../../base/arrays.ts';
import type { Progress } from '../../base/progress.ts';
import { leavesOf, type Nearest, type NearestRequest, type Search, type Targets } from '../contract.ts';
import { asksOf, BATCH_BYTES, Finder } from './finder.ts';
import { links } from './links.ts';
import type { Session } from './session.ts';
import { putShards } from './shards.ts';

async function nearest(
  session: Session,
  finder: Finder,
  request: NearestRequest,
  progress: Progress,
): Promise<Nearest> {
  const { count, ward, queries, cutoffs } = request;
  const total = cutoffs.length;
  const targets = new Int32Array(total * count);
  const keys = new Float32Array(targets.length);
  const tags = {
    groups: session.put('groups', request.groups),
    modifiers: session.put('modifiers', request.modifiers),
  };
  const others = queries instanceof Int32Array ? undefined : putShards(session, queries);
  const positions = queries instanceof Int32Array ? queries : identity(total);
  const step = Math.ceil(total / Math.ceil((4 * count * total) / BATCH_BYTES));
  for (let start = 0; start < total; start += step) {
    const size = Math.min(step, total - start);
    const asks = session.put(
      'asks',
      asksOf(positions.subarray(start, start + size), cutoffs.subarray(start)),
    );
    const lists = session.allocate('lists', 8 * size * count);
    const stage = progress.items(start, total, size);
    await finder.find({ ...tags, asks, size, others, count, ward, lists, slots: size }, stage);
    const [read] = await session.read([lists, 8 * size * count]);
    keys.set(new Float32Array(read, 0, size * count), start * count);
    targets.set(new Int32Array(read, 4 * size * count), start * count);
    session.free(asks, lists);
    await stage.step(1);
  }
  session.free(tags.groups, tags.modifiers, ...(others ?? []).map(({ buffer }) => buffer));
  return { targets, keys };
}

export function search(session: Session, targets: Targets): Search {
  const shards = putShards(session, targets.points);
  // The walk needs every target in one buffer.
  const boxes = shards.length === 1 ? targets.boxes && session.put('boxes', targets.boxes) : undefined;
  const finder = new Finder(session, targets.points, shards, boxes && { boxes, leaves: leavesOf(targets) });
  return {
    nearest: (request, progress) => nearest(session, finder, request, progress),
    links: (points, count) => links(session, finder, points, count),
    release: () => session.free(...shards.map(({ buffer }) => buffer), ...(boxes ? [boxes] : [])),
  };
}
