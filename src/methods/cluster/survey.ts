// The first stage of `cluster`: what its candidates and its judge share.

import type { Call } from '../../backend/call.ts';
import { pick, where } from '../../base/arrays.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { countSizes } from '../../base/labels.ts';
import { createRandom } from '../../base/random.ts';
import type { Edges } from '../../base/types.ts';
import { RowIndex } from '../../exact/row-index.ts';
import type { NeighborLists } from '../../exact/settle/neighbor-lists.ts';
import { shortened } from '../../exact/settle/neighbor-lists.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import type { Space } from '../../space/space.ts';
import { sampleRows } from '../choose-k/scores.ts';
import type { Network } from '../leiden/network.ts';
import { networkOf } from '../leiden/network.ts';
import { coordinatesOf } from '../map/coordinates.ts';
import { dithered } from './dither.ts';

/** Each row's neighbours that are listed, for the coarsest density. */
const LISTED = 40;
/** Past this many columns no one of them matters, density is too even to need long lists, and mixtures fit any split. */
export const WIDE = 64;
/** The most coordinates on which centres and mixtures are fitted. */
export const COORDINATES = 24;
/** The most rows on which they are fitted, and such rows for each cluster asked for. */
const [FITTED, FITTED_EACH] = [2000, 20];
/** Equal rows, or far ones, can be a cluster of their own from this share of all rows. */
const LEAST_SHARE = 0.01;
/** A far row's neighbours lie this many times as far off as the upper quartile of all lengths. */
const FAR_OFF = 2;

export interface Survey {
  /** The rows of the graph, as numbers in the caller's space, and with their rounded columns spread. */
  rows: Int32Array;
  space: Space;
  /** Its lengths are chords, which grow like distances under every metric. So are the tree's. */
  lists: NeighborLists;
  tree: Edges;
  network: Network;
  /** Euclidean coordinates of those rows; and a sample of them, in which a row comes as often as it is repeated. */
  coordinates: Space;
  sample: Space;
  sampled: Int32Array;
  /** The rows of the graph again, each as often as it is repeated. */
  weighed: Int32Array;
  /** Whether the coordinates are the caller's own. */
  own: boolean;
  wide: boolean;
}

/** The rows that have neighbours near enough. Where few rows are far, they are outliers and no cluster. */
function nearRows(space: Space, { count, lengths }: NeighborLists): Int32Array {
  const { size } = space;
  const random = createRandom(0);
  const draw = (): number => Math.floor(random() * size);
  const usual = new Float64Array(400)
    .map(() => space.length(draw(), draw()))
    .filter(Boolean)
    .sort();
  const limit = FAR_OFF * usual[Math.floor(0.75 * usual.length)];
  const rank = Math.min(count, DEFAULTS.nearest, Math.ceil(LEAST_SHARE * size));
  return where(size, (row) => size < 20 || !(lengths[row * count + rank - 1] > limit));
}

/** Lists or edges, with their lengths as chords. */
export function asChords<T extends { lengths: Float64Array }>({ geometry }: Space, given: T): T {
  return {
    ...given,
    lengths: given.lengths.map((length) => Math.min(Number.MAX_VALUE, geometry.toChord(length))),
  };
}

/** Surveys these `rows` of a space, unless they are all equal. `k` clusters must be possible among what is kept. */
export async function surveyOf(
  all: Space,
  rows: Int32Array,
  k: number,
  call: Call,
  mostCoordinates = COORDINATES,
): Promise<Survey | undefined> {
  const given = await all.gather(rows, call);
  if ((await findDuplicates(given.rows, call)).distinct.length === 1) return undefined;
  const wide = given.rows.width > WIDE;
  const spread = wide ? given : await dithered(given, call);
  const { first } = await findDuplicates(spread.rows, call);
  const copies = countSizes(first, first.length);
  // A few copies would fill a row's list and cut it off from the graph, so only a pile of them is kept whole.
  const standing = first.map((other, row) => (copies[other] >= LEAST_SHARE * rows.length ? row : other));
  let kept = where(rows.length, (row) => standing[row] === row);
  let index = new RowIndex(await spread.gather(kept, call));
  const search = (stage: Call): Promise<NeighborLists> =>
    index.nearest(Math.min(wide ? DEFAULTS.nearest : LISTED, index.size - 1), stage);
  const near = nearRows(index.space, await search(call.part(0, 0.6)));
  if (near.length < kept.length && near.length > Math.max(k, kept.length / 2)) {
    kept = pick(kept, near);
    index = new RowIndex(await spread.gather(kept, call));
  }
  const { space } = index;
  const lists = await search(call.part(0.6, 0.7));
  const tree = await index.spanningTree(call.part(0.7, 0.8));
  const coordinates = await coordinatesOf(space, mostCoordinates, call);
  const places = new Int32Array(rows.length).fill(-1);
  for (const [place, row] of kept.entries()) places[row] = place;
  const weighed = pick(places, standing).filter((place) => place >= 0);
  const sampled = pick(weighed, sampleRows(weighed.length, Math.max(FITTED, FITTED_EACH * k), 0));
  return {
    rows: pick(rows, kept),
    space,
    lists: asChords(space, lists),
    tree: asChords(space, tree),
    network: await networkOf(shortened(lists, Math.min(lists.count, DEFAULTS.nearest)), call),
    coordinates,
    sample: coordinates.pick(sampled),
    sampled,
    weighed,
    own: coordinates === space,
    wide,
  };
}
