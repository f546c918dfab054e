// Merges communities two at a time, until a given number is left.

import { pick } from '../../base/arrays.ts';
import { labelCount, membersOf, numberByFirstRow } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import { UnionFind } from '../../base/union-find.ts';
import type { Space } from '../../space/space.ts';
import type { Network } from './network.ts';
import { aggregate } from './network.ts';

/** Rows kept per community, to measure distances between communities that share no edge. */
const SAMPLE_ROWS = 6;

interface Community {
  degree: number;
  /** The weight to each community that it touches. */
  links: Map<number, number>;
  rows: number[];
}

/** How good a merge is, from the weight w between two communities, their degrees and the total 2m. */
export type Affinity = (weight: number, a: number, b: number, total: number) => number;

/** What the merge adds to the modularity, times m. It favours communities of like size. */
export const BY_MODULARITY: Affinity = (weight, a, b, total) => weight - (a * b) / total;
/** The resolution below which the merge raises modularity, as in Bonald and others' Paris. Weak links merge last. */
export const BY_RESOLUTION: Affinity = (weight, a, b, total) => (weight * total) / (a * b);

function bestTouching(live: Map<number, Community>, total: number, affinity: Affinity): number[] | undefined {
  let best: number[] | undefined;
  let most = -Infinity;
  for (const [a, { degree, links }] of live) {
    for (const [b, weight] of links) {
      const gain = affinity(weight, degree, (live.get(b) as Community).degree, total);
      if (a < b && gain > most) [best, most] = [[a, b], gain];
    }
  }
  return best;
}

/** The pair to merge when no edges are left: the community of least degree, and the one nearest to it. */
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

const thinned = (rows: number[]): number[] =>
  rows.filter((_, at) => at % Math.ceil(rows.length / SAMPLE_ROWS) === 0);

/** Merges communities until `k` are left, and numbers those by first row. */
export async function mergeDown(
  network: Network,
  space: Space,
  labels: Int32Array,
  k: number,
  affinity: Affinity,
  progress: Progress,
): Promise<Int32Array> {
  const members = membersOf(labels, labelCount(labels));
  const { starts, others, weights, degrees } = await progress.through(
    aggregate(network, labels, members.length),
  );
  const live = new Map<number, Community>();
  for (const [label, rows] of members.entries()) {
    const links = new Map<number, number>();
    for (let edge = starts[label]; edge < starts[label + 1]; edge++) links.set(others[edge], weights[edge]);
    live.set(label, { degree: degrees[label], links, rows: thinned(Array.from(rows)) });
  }
  const sets = new UnionFind(members.length);
  while (live.size > k) {
    const [a, b] = bestTouching(live, network.total, affinity) ?? nearestPieces(live, space);
    const [kept, gone] = [a, b].map((label) => live.get(label) as Community);
    for (const [other, weight] of gone.links) {
      const { links } = live.get(other) as Community;
      links.delete(b);
      if (other === a) continue;
      links.set(a, weight + (links.get(a) ?? 0));
      kept.links.set(other, links.get(a) as number);
    }
    kept.degree += gone.degree;
    kept.rows = thinned([...kept.rows, ...gone.rows]);
    live.delete(b);
    sets.union(a, b);
    if (progress.due) await progress.step();
  }
  return numberByFirstRow(pick(sets.roots(), labels)).labels;
}
