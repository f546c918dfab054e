import { ABSENT, FAR, type Nearest, type Packed, padded, type Search } from '../backend.ts';
import type { Run } from '../call/run.ts';
import type { Matrix } from '../space/points.ts';
import { pick } from '../structures/arrays.ts';
import { buildBoxTree, commonGroup, summarize } from '../structures/box-tree.ts';
import { createRandom, shuffle } from '../structures/random.ts';
import type { Frame, Placed } from './frame.ts';
import { pickPacked } from './packed.ts';

/** The group of a query that may find every target. */
const OUTSIDE = 2 ** 31 - 1;

/** Whether boxes rule out enough to beat comparing all pairs. */
export function boxesHelp(size: number, dimensions: number): boolean {
  return dimensions <= Math.max(4, Math.log2(size) - 5);
}

/** What a search knows of each target. See `NearestRequest`. */
export interface Tags {
  groups: Int32Array;
  traits?: Float32Array;
  ward?: boolean;
}

/** Rows on a backend, ready for float32 searches. They are held in an order of its own, by *position*. */
export class Neighbors {
  readonly frame: Frame;
  readonly vectors: Matrix;
  /** The row at each position. */
  readonly rows: Int32Array;
  readonly points: Placed;
  /** 0 when searches compare all pairs. */
  readonly leaves: number;
  private readonly search: Search;

  private constructor(frame: Frame, vectors: Matrix, rows: Int32Array, run: Run, boxes?: Float32Array) {
    this.frame = frame;
    this.vectors = vectors;
    this.rows = rows;
    this.points = frame.pack(vectors, rows);
    this.leaves = boxes ? boxes.length / (4 * frame.dimensions + 2) : 0;
    this.search = run.backend.search({ points: this.points, boxes });
  }

  static async of(frame: Frame, vectors: Matrix, rows: Int32Array, run: Run): Promise<Neighbors> {
    if (!boxesHelp(rows.length, frame.dimensions)) {
      // In a sorted file every next row could be a new nearest, and each costs a heap insertion.
      return new Neighbors(frame, vectors, shuffle(rows.slice(), createRandom(0)), run);
    }
    const { order, boxes } = await buildBoxTree(frame.placeAll(vectors, rows), run.pace);
    // Rounding keeps order, so these boxes hold the rounded points exactly.
    return new Neighbors(frame, vectors, pick(rows, order), run, new Float32Array(boxes));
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
    const slots = padded(queries.size);
    const queryGroups = new Int32Array(slots);
    const queryTraits = new Float32Array(slots);
    const cutoffs = new Float32Array(slots);
    for (let q = 0; q < queries.size; q++) {
      queryGroups[q] = own ? groups[from[q]] : OUTSIDE;
      if (own && traits) queryTraits[q] = traits[from[q]];
      cutoffs[q] = reach ? Math.min(FAR, reach(q) ** 2) : FAR;
    }
    const allGroups = summarize(groups, this.leaves, ABSENT, commonGroup);
    const allTraits = traits
      ? summarize(traits, this.leaves, traits[traits.length - 1], ward ? Math.max : Math.min)
      : new Float32Array(allGroups.length);
    return this.search.nearest(
      { count, ward, groups: allGroups, traits: allTraits, queries, queryGroups, queryTraits, cutoffs },
      run.pace,
    );
  }

  release(): void {
    this.search.release();
  }
}
