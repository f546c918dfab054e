import type { Nearest, NearestRequest, Search, Targets } from '../backend.ts';
import type { Pace } from '../call/pace.ts';
import { ASK_WORDS, BATCH_BYTES, Finder } from './finder.ts';
import { links } from './links.ts';
import type { Session } from './session.ts';
import { putShards } from './shards.ts';

/** A list of the `Ask` structs of shaders/lib/ask.wgsl. */
function asksOf({ queries, cutoffs }: NearestRequest, start: number, size: number): Int32Array {
  const asks = new Int32Array(1 + ASK_WORDS * size);
  const floats = new Float32Array(asks.buffer);
  const positions = queries instanceof Int32Array ? queries : undefined;
  for (let q = 0, at = 1; q < size; q++, at += ASK_WORDS) {
    asks[at] = positions ? positions[start + q] : start + q;
    asks[at + 1] = q;
    floats[at + 2] = cutoffs[start + q];
  }
  return asks;
}

async function nearest(
  session: Session,
  finder: Finder,
  request: NearestRequest,
  pace: Pace,
): Promise<Nearest> {
  const { count, ward, queries } = request;
  const total = request.cutoffs.length;
  const targets = new Int32Array(total * count);
  const keys = new Float32Array(targets.length);
  const tags = {
    groups: session.put('groups', request.groups),
    traits: session.put('traits', request.traits),
  };
  const others = queries instanceof Int32Array ? undefined : putShards(session, queries);
  const step = Math.ceil(total / Math.ceil((4 * count * total) / BATCH_BYTES));
  for (let start = 0; start < total; start += step) {
    const size = Math.min(step, total - start);
    const asks = session.put('asks', asksOf(request, start, size));
    const lists = session.allocate('lists', 8 * size * count);
    const stage = pace.part(start / total, (start + size) / total);
    await finder.find({ ...tags, asks, size, others, count, ward, lists, slots: size }, stage);
    const [read] = await session.read([lists, 8 * size * count]);
    keys.set(new Float32Array(read, 0, size * count), start * count);
    targets.set(new Int32Array(read, 4 * size * count), start * count);
    session.free(asks, lists);
    await stage.step(1);
  }
  session.free(tags.groups, tags.traits, ...(others ?? []).map(({ buffer }) => buffer));
  return { targets, keys };
}

export function search(session: Session, targets: Targets): Search {
  const finder = new Finder(session, targets);
  return {
    nearest: (request, pace) => nearest(session, finder, request, pace),
    links: (points, count) => links(session, finder, points, count),
    release: () => finder.release(),
  };
}
