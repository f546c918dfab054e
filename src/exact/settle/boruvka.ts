// Borůvka's minimum spanning tree: in each round, every component adds its shortest outgoing edge.
//
// Each point keeps a few candidates and a lower bound on its distance to all other points outside its component.
// Components only grow, so the bound stays true. A point searches again only when an unlisted neighbour could give
// its component's shortest edge.

import type { Call } from '../../backend/call.ts';
import type { Nearest } from '../../backend/contract.ts';
import type { EdgeList } from '../../base/edge-list.ts';
import type { Space } from '../../space/space.ts';
import type { Neighbors, Tags } from '../filter/neighbors.ts';
import { summarizeGroups } from '../filter/summaries.ts';
import { HostLinks, KEPT_CANDIDATES } from './host-links.ts';
import { type NeighborVisitor, Settler } from './settler.ts';
import { ShortestEdges } from './shortest-edges.ts';

/** Candidates to ask for when a point's kept candidates all tie. */
const CANDIDATES_ON_TIES = 64;
/** A squared core distance is clamped to this, so that search keys stay under `FAR`. */
const GREATEST_MODIFIER = 1e36;

export interface Reachability {
  /** Core distances by position. With them an edge's length is max(d(a, b), core(a), core(b)). */
  cores?: Float64Array;
  /** Each position's nearest, ignoring core distances: at least `KEPT_CANDIDATES`. They replace the first search. */
  nearest?: Nearest;
}

interface Round {
  /** Measures the edges that may be their component's shortest. Returns the points that need a wider search. */
  contend(call: Call): Promise<Int32Array>;
  release?(): void;
}

/** The candidate lists: on the backend if it can keep them, but on the host with core distances or given lists. */
async function linksOf(
  index: Neighbors,
  best: ShortestEdges,
  modifiers: Tags['modifiers'],
  nearest: Nearest | undefined,
  call: Call,
): Promise<Round> {
  const held = modifiers || nearest ? undefined : index.links(KEPT_CANDIDATES);
  if (held) {
    return {
      async contend(progress) {
        const { edges, open } = await held.contenders(
          summarizeGroups(best.groups, index.leaves),
          best.resting,
          progress,
        );
        await progress.each(edges.length / 2, index.quantizer.rowCost + 32, (first, end) => {
          for (let at = 2 * first; at < 2 * end; at += 2) best.offer(edges[at], edges[at + 1]);
        });
        return open;
      },
      release: held.release,
    };
  }
  const size = index.rows.length;
  const links = new HostLinks(index, best, modifiers, nearest && nearest.targets.length / size);
  for (let p = 0; nearest && p < size; p++) {
    links.adopt(p, nearest);
    if (p % 4096 === 4095) await call.step();
  }
  return links;
}

/** Adds to `edges` the minimum spanning tree of the index's rows. */
export async function boruvka(
  space: Space,
  index: Neighbors,
  call: Call,
  edges: Pick<EdgeList, 'add'>,
  reachability?: Reachability,
): Promise<void> {
  const { quantizer } = index;
  const { cores, nearest } = reachability ?? {};
  const modifiers =
    cores && new Float32Array(cores.map((core) => Math.min(GREATEST_MODIFIER, quantizer.toChord(core) ** 2)));
  const best = new ShortestEdges(space, index, cores);
  const links = await linksOf(index, best, modifiers, nearest, call);
  const settler = new Settler(index);
  const reachOf = (p: number): number => (best.isOutdone(p) ? -1 : best.reach[best.groups[p]]);
  const visitor: NeighborVisitor = {
    count: CANDIDATES_ON_TIES,
    begin: reachOf,
    visit(p, q) {
      best.offer(p, q);
      return reachOf(p);
    },
    outdoes: (p, length, row) => best.outdoes(p, length, row),
  };
  // The number of rounds is unknown, so each gets a fifth of the remaining progress. The first gets more if it must
  // search from all points.
  for (let done = 0, share = nearest ? 0.2 : 0.6; best.count > 1; done += share, share = (1 - done) / 5) {
    const round = call.part(done, done + share);
    const open = await links.contend(round);
    await round.step();
    const tags = { groups: best.groups, modifiers };
    // Closing a gap (see gaps.ts) distorts the edges across it, so those are searched for in float64.
    const isNear = (p: number): boolean => reachOf(p) < quantizer.horizon;
    const [near, far] = [open.filter(isNear), open.filter((p) => !isNear(p))];
    await settler.fromPositions(near, tags, visitor, round.at(1));
    await settler.fromPositions(far, tags, { ...visitor, count: 0 }, round.at(1));
    best.take(edges);
    await round.step(1);
  }
  links.release?.();
}
