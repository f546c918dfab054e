// Borůvka's rounds: every component takes its shortest edge out.
//
// Each point keeps a few candidates and a lower bound on every other foreign point. Components only grow, so the
// bound stays true, and a point searches again only when its bound could still win.
import type { Nearest } from '../backend.ts';
import type { Neighbors, Tags } from '../filter/neighbors.ts';
import { summarizeGroups } from '../filter/summaries.ts';
import { part, type Run } from '../run.ts';
import type { Space } from '../space/space.ts';
import type { EdgeList } from '../structures/edge-list.ts';
import { HostLinks, KEPT } from './host-links.ts';
import { type Seeker, Settler } from './settler.ts';
import { ShortestEdges } from './shortest-edges.ts';

/** Candidates asked for when those kept all tie. */
const ON_TIES = 64;
/** A core's square is cut to this, so that its key stays under `FAR`. */
const GREATEST_TRAIT = 1e36;

/** Makes an edge's length max(d(a, b), core(a), core(b)). */
export interface Reachability {
  /** By position. */
  cores: Float64Array;
  /** Each position's nearest others by plain chord, `KEPT` slots or more. They spare the first search. */
  nearest?: Nearest;
}

interface Round {
  /** Offers a round's contenders, and gives the points that may have a shorter edge still. */
  contend(run: Run): Promise<Int32Array>;
  release?(): void;
}

/** Lists stay on the backend if it keeps them. Core distances have brought theirs to the host already. */
async function linksOf(
  index: Neighbors,
  best: ShortestEdges,
  traits: Tags['traits'],
  nearest: Nearest | undefined,
  run: Run,
): Promise<Round> {
  const held = traits ? undefined : index.links(KEPT);
  if (held) {
    return {
      async contend({ pace }) {
        const { edges, open } = await held.contenders(
          summarizeGroups(best.groups, index.leaves),
          best.resting,
          pace,
        );
        best.offerAll(edges);
        return open;
      },
      release: held.release,
    };
  }
  const size = index.rows.length;
  const links = new HostLinks(index, best, traits, nearest && nearest.targets.length / size);
  for (let p = 0; nearest && traits && p < size; p++) {
    links.adopt(p, nearest, traits);
    if (p % 4096 === 4095) await run.pace.step();
  }
  return links;
}

/** Adds the edges of the least spanning tree over the index's rows. */
export async function boruvka(
  space: Space,
  index: Neighbors,
  run: Run,
  edges: EdgeList,
  reachability?: Reachability,
): Promise<void> {
  const { frame } = index;
  const { cores, nearest } = reachability ?? {};
  const traits =
    cores && new Float32Array(cores.map((core) => Math.min(GREATEST_TRAIT, frame.toChord(core) ** 2)));
  const best = new ShortestEdges(space, index, cores);
  const links = await linksOf(index, best, traits, nearest, run);
  const settler = new Settler(index);
  const reachOf = (p: number): number => (best.isOutdone(p) ? -1 : best.reach[best.groups[p]]);
  const seeker: Seeker = {
    count: ON_TIES,
    begin: reachOf,
    visit(p, q) {
      best.offer(p, q);
      return reachOf(p);
    },
    outdoes: (p, length, row) => best.outdoes(p, length, row),
  };
  // The first round holds the one search from all points.
  for (let done = 0, share = nearest ? 0.2 : 0.6; best.count > 1; done += share, share = (1 - done) / 5) {
    const round = part(run, done, done + share);
    const open = await links.contend(round);
    const tags = { groups: best.groups, traits };
    // No list can tell which edge across a closed gap is the shortest.
    const isNear = (p: number): boolean => reachOf(p) < frame.horizon;
    const [near, far] = [open.filter(isNear), open.filter((p) => !isNear(p))];
    await settler.fromPositions(near, tags, seeker, part(round, 1, 1));
    await settler.fromPositions(far, tags, { ...seeker, count: 0 }, part(round, 1, 1));
    best.take(edges);
    await round.pace.step(1);
  }
  links.release?.();
}
