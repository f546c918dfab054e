// The first stage of `cluster`: the neighbour graph, spanning tree and coordinates that the later stages share.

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

/** Neighbours listed per row: enough for the largest scale in peaks.ts. */
const LISTED_NEIGHBORS = 40;
/**
 * With more columns than this, dithering is skipped as no one column matters, lists are shorter as density is nearly
 * even, and mixtures are skipped as they would fit any split.
 */
export const WIDE_COLUMNS = 64;
/** The most coordinates on which centres and mixtures are fitted. */
export const MAX_COORDINATES = 24;
/** The most rows on which centres and mixtures are fitted. */
const FIT_ROWS = 2000;
/** That limit grows to at least this many rows per cluster asked for. */
const FIT_ROWS_PER_CLUSTER = 20;
/** Duplicates or outliers can form their own cluster if they are at least this share of the rows. */
const MIN_CLUSTER_SHARE = 0.01;
/** A row is an outlier if its neighbours are over this many times as far as the upper quartile of all distances. */
const OUTLIER_RATIO = 2;

export interface Survey {
  /** The rows of the graph, as indices into the caller's space. */
  rows: Int32Array;
  /** Those rows, after dithering. */
  space: Space;
  /** The lengths here and in `tree` are chords, which grow like distances under every metric. */
  lists: NeighborLists;
  tree: Edges;
  network: Network;
  /** Euclidean coordinates of the graph's rows. */
  coordinates: Space;
  /** The coordinates of a sample of `weighed`. */
  sample: Space;
  /** The sample's indices into `rows`. */
  sampled: Int32Array;
  /** Indices into `rows`, with each row repeated as often as it occurs in the data. */
  weighed: Int32Array;
  /** Whether the coordinates are the caller's own. */
  own: boolean;
  wide: boolean;
}

/** The rows that are not outliers. A far group too small to be a cluster counts as outliers. */
function nearRows(space: Space, { count, lengths }: NeighborLists): Int32Array {
  const { size } = space;
  const random = createRandom(0);
  const draw = (): number => Math.floor(random() * size);
  const usual = new Float64Array(400)
    .map(() => space.length(draw(), draw()))
    .filter(Boolean)
    .sort();
  const limit = OUTLIER_RATIO * usual[Math.floor(0.75 * usual.length)];
  const rank = Math.min(count, DEFAULTS.nearest, Math.ceil(MIN_CLUSTER_SHARE * size));
  return where(size, (row) => size < 20 || !(lengths[row * count + rank - 1] > limit));
}

/** Lists or edges, with their lengths as chords. */
export function asChords<T extends { lengths: Float64Array }>({ geometry }: Space, given: T): T {
  return {
    ...given,
    lengths: given.lengths.map((length) => Math.min(Number.MAX_VALUE, geometry.toChord(length))),
  };
}

/**
 * Surveys these `rows` of a space, or returns undefined if all are equal. Outliers are dropped if over `k` rows
 * remain.
 */
export async function surveyOf(
  all: Space,
  rows: Int32Array,
  k: number,
  call: Call,
  { mostCoordinates = MAX_COORDINATES, neighbors = LISTED_NEIGHBORS } = {},
): Promise<Survey | undefined> {
  const given = await all.gather(rows, call);
  if ((await findDuplicates(given.rows, call)).distinct.length === 1) return undefined;
  const wide = given.rows.width > WIDE_COLUMNS;
  const spread = wide ? given : await dithered(given, call);
  const { first } = await findDuplicates(spread.rows, call);
  const copies = countSizes(first, first.length);
  // A few duplicates would fill each other's lists and be cut off from the graph, so they are collapsed. A set large
  // enough to be a cluster is kept whole.
  const standing = first.map((other, row) =>
    copies[other] >= MIN_CLUSTER_SHARE * rows.length ? row : other,
  );
  let kept = where(rows.length, (row) => standing[row] === row);
  let index = new RowIndex(await spread.gather(kept, call));
  const search = (stage: Call): Promise<NeighborLists> =>
    index.nearest(Math.min(wide ? DEFAULTS.nearest : neighbors, index.size - 1), stage);
  const { listing, relisting, spanning, reducing } = call.stages({
    listing: 6,
    relisting: 1,
    spanning: 1,
    reducing: 2,
  });
  const near = nearRows(index.space, await search(listing));
  if (near.length < kept.length && near.length > Math.max(k, kept.length / 2)) {
    kept = pick(kept, near);
    index = new RowIndex(await spread.gather(kept, call));
  }
  const { space } = index;
  const lists = await search(relisting);
  const tree = await index.spanningTree(spanning);
  const coordinates = await coordinatesOf(space, mostCoordinates, reducing);
  const places = new Int32Array(rows.length).fill(-1);
  for (const [place, row] of kept.entries()) places[row] = place;
  const weighed = pick(places, standing).filter((place) => place >= 0);
  const sampled = pick(weighed, sampleRows(weighed.length, Math.max(FIT_ROWS, FIT_ROWS_PER_CLUSTER * k), 0));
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
