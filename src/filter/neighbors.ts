import {
  type Bounded,
  FAR,
  type Links,
  leavesOf,
  type Nearest,
  type Packed,
  type Search,
} from '../backend.ts';
import { search } from '../operations.ts';
import type { Run } from '../run.ts';
import type { Matrix } from '../space/points.ts';
import type { Space } from '../space/space.ts';
import { type Arranged, arrange } from './arrange.ts';
import type { Frame } from './frame.ts';
import { frameNeighborhoods } from './gaps.ts';
import { summarizeGroups, summarizeTraits } from './summaries.ts';

/** What a search knows of each target. See `NearestRequest`. */
export interface Tags {
  groups: Int32Array;
  traits?: Float32Array;
  ward?: boolean;
}

function cutoffsOf(size: number, reach?: (query: number) => number): Float32Array {
  const cutoffs = new Float32Array(size).fill(FAR);
  for (let q = 0; reach && q < size; q++) cutoffs[q] = Math.min(FAR, reach(q) ** 2);
  return cutoffs;
}

/** Rows on a backend, ready for float32 searches. They are held in an order of its own, by *position*. */
export class Neighbors {
  readonly frame: Frame;
  /** The rows' own vectors, with any gaps that the frame has closed. */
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
    this.search = search(run.backend, { points, boxes });
  }

  /** For searches among these rows of a space. `radius` is a length within which they must be quick. */
  static async of(space: Space, rows: Int32Array, run: Run, radius?: number): Promise<Neighbors> {
    const { frame, vectors } = frameNeighborhoods(space, radius);
    return new Neighbors(frame, space.vectors, await arrange(frame, vectors, rows, run.pace), run);
  }

  /** For a frame that holds other points too. */
  static async inFrame(frame: Frame, vectors: Matrix, rows: Int32Array, run: Run): Promise<Neighbors> {
    return new Neighbors(frame, vectors, await arrange(frame, vectors, rows, run.pace), run);
  }

  /**
   * Candidates for the targets at these positions, or for other points of the same frame.
   * `reach` is the chord past which a query needs none.
   */
  find(
    queries: Int32Array | Packed,
    count: number,
    tags: Tags,
    run: Run,
    reach?: (query: number) => number,
  ): Promise<Nearest> {
    const { ward = false } = tags;
    const groups = summarizeGroups(tags.groups, this.leaves);
    const traits = tags.traits
      ? summarizeTraits(tags.traits, this.leaves, ward)
      : new Float32Array(groups.length);
    const cutoffs = cutoffsOf(queries instanceof Int32Array ? queries.length : queries.size, reach);
    return this.search.nearest({ count, ward, groups, traits, queries, cutoffs }, run.pace);
  }

  links(count: number): Links | undefined {
    return this.search.links?.(this.points, count);
  }

  release(): void {
    this.search.release();
  }
}
