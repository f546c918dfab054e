import { type Bounded, FAR, leavesOf, type Nearest, type Packed, padded, type Search } from '../backend.ts';
import { pickPacked, pickPadded } from '../packed.ts';
import type { Run } from '../run.ts';
import type { Matrix } from '../space/points.ts';
import { type Arranged, arrange } from './arrange.ts';
import type { Frame } from './frame.ts';
import { summarizeGroups, summarizeTraits } from './summaries.ts';

/** The group of a query that may find every target. */
export const OUTSIDE = 2 ** 31 - 1;

/** What a search knows of each target. See `NearestRequest`. */
export interface Tags {
  groups: Int32Array;
  traits?: Float32Array;
  ward?: boolean;
}

function cutoffsOf(size: number, reach?: (query: number) => number): Float32Array {
  const cutoffs = new Float32Array(padded(size)).fill(FAR, 0, size);
  for (let q = 0; reach && q < size; q++) cutoffs[q] = Math.min(FAR, reach(q) ** 2);
  return cutoffs;
}

/** Rows on a backend, ready for float32 searches. They are held in an order of its own, by *position*. */
export class Neighbors {
  readonly frame: Frame;
  readonly vectors: Matrix;
  /** The row at each position. */
  readonly rows: Int32Array;
  readonly points: Bounded;
  /** 0 when searches compare all pairs. */
  readonly leaves: number;
  private readonly search: Search;

  private constructor(frame: Frame, vectors: Matrix, { rows, points, boxes }: Arranged, run: Run) {
    this.frame = frame;
    this.vectors = vectors;
    this.rows = rows;
    this.points = points;
    this.leaves = leavesOf({ points, boxes });
    this.search = run.backend.search({ points, boxes });
  }

  static async of(frame: Frame, vectors: Matrix, rows: Int32Array, run: Run): Promise<Neighbors> {
    return new Neighbors(frame, vectors, await arrange(frame, vectors, rows, run.pace), run);
  }

  /**
   * Candidates for the targets at these positions, or for other points of the same frame.
   * `reach` is the chord past which a query needs none.
   */
  find(
    from: Int32Array | Packed,
    count: number,
    tags: Tags,
    run: Run,
    reach?: (query: number) => number,
  ): Promise<Nearest> {
    const { groups, traits, ward = false } = tags;
    const own = from instanceof Int32Array;
    const queries = own ? pickPacked(this.points, from) : from;
    const allGroups = summarizeGroups(groups, this.leaves);
    const allTraits = traits
      ? summarizeTraits(traits, this.leaves, ward)
      : new Float32Array(allGroups.length);
    const slots = padded(queries.size);
    const request = {
      count,
      ward,
      groups: allGroups,
      traits: allTraits,
      queries,
      queryGroups: own ? pickPadded(groups, from) : new Int32Array(slots).fill(OUTSIDE),
      queryTraits: own && traits ? pickPadded(traits, from) : new Float32Array(slots),
      cutoffs: cutoffsOf(queries.size, reach),
    };
    return this.search.nearest(request, run.pace);
  }

  release(): void {
    this.search.release();
  }
}
