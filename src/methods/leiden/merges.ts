// Joins communities two at a time, for a wanted number of them.

import { pick } from '../../base/arrays.ts';
import { labelCount, membersOf, numberByFirstRow } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import { UnionFind } from '../../base/union-find.ts';
import type { Space } from '../../space/space.ts';
import type { Network } from './network.ts';
import { aggregate } from './network.ts';

/** Rows by which two pieces of a graph are compared. */
const COMPARED = 6;

interface Community {
  degree: number;
  /** The weight to each community that it touches. */
  links: Map<number, number>;
  rows: number[];
}

/** The two that touch and whose union loses the least modularity, 2·(w/2m - d·d'/(2m)²). */
function bestTouching(live: Map<number, Community>, total: number): number[] | undefined {
  let best: number[] | undefined;
  let most = -Infinity;
  for (const [a, { degree, links }] of live) {
    for (const [b, weight] of links) {
      const gain = weight - (degree * (live.get(b) as Community).degree) / total;
      if (a < b && gain > most) [best, most] = [[a, b], gain];
    }
  }
  return best;
}

/** Where no edge is left between any two: the smallest, and the one whose rows lie nearest to it. */
function nearestPieces(live: Map<number, Community>, space: Space): number[] {
  const [small, { rows }] = [...live].reduce((least, each) =>
    each[1].degree < least[1].degree ? each : least,
  );
  let [nearest, least] = [-1, Infinity];
  for (const [other, piece] of live) {
    if (other === small) continue;
    const length = Math.min(...rows.flatMap((a) => piece.rows.map((b) => space.length(a, b))));
    if (nearest < 0 || length < least) [nearest, least] = [other, length];
  }
  return [Math.min(small, nearest), Math.max(small, nearest)];
}

const spread = (rows: number[]): number[] =>
  rows.filter((_, at) => at % Math.ceil(rows.length / COMPARED) === 0);

/** The pairs of labels to join, in order, until `fewest` communities are left. The first of a pair names the union. */
export async function communityMerges(
  network: Network,
  space: Space,
  labels: Int32Array,
  fewest: number,
  progress: Progress,
): Promise<number[][]> {
  const members = membersOf(labels, labelCount(labels));
  const { starts, others, weights, degrees } = await progress.through(
    aggregate(network, labels, members.length),
  );
  const live = new Map<number, Community>();
  for (const [label, rows] of members.entries()) {
    const links = new Map<number, number>();
    for (let edge = starts[label]; edge < starts[label + 1]; edge++) links.set(others[edge], weights[edge]);
    live.set(label, { degree: degrees[label], links, rows: spread(Array.from(rows)) });
  }
  const merges: number[][] = [];
  while (live.size > fewest) {
    const [a, b] = bestTouching(live, network.total) ?? nearestPieces(live, space);
    const [kept, gone] = [a, b].map((label) => live.get(label) as Community);
    for (const [other, weight] of gone.links) {
      const { links } = live.get(other) as Community;
      links.delete(b);
      if (other === a) continue;
      links.set(a, weight + (links.get(a) ?? 0));
      kept.links.set(other, links.get(a) as number);
    }
    kept.degree += gone.degree;
    kept.rows = spread([...kept.rows, ...gone.rows]);
    live.delete(b);
    merges.push([a, b]);
    if (progress.due) await progress.step();
  }
  return merges;
}

/** The labels after these merges, numbered by first row. */
export function merged(labels: Int32Array, merges: number[][]): Int32Array {
  const sets = new UnionFind(labelCount(labels));
  for (const [a, b] of merges) sets.union(a, b);
  return numberByFirstRow(pick(sets.roots(), labels)).labels;
}
