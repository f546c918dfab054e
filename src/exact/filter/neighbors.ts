// The approximate half of a neighbour search: it uploads rows, and asks a backend for candidates in float32.

import type { Call } from '../../backend/call.ts';
import {
  type Bounded,
  type Links,
  leavesOf,
  type Nearest,
  type Packed,
  type Search,
} from '../../backend/contract.ts';
import { search } from '../../backend/operations.ts';
import { FAR } from '../../base/kernel-constants.ts';
import { GIVEN } from '../../space/any-space.ts';
import type { Matrix } from '../../space/points.ts';
import type { Space } from '../../space/space.ts';
import { type Arranged, arrange } from './arrange.ts';
import { frameNeighborhoods } from './gaps.ts';
import { matrixSearch } from './matrix-search.ts';
import type { Quantizer } from './quantizer.ts';
import { summarizeGroups, summarizeModifiers } from './summaries.ts';

/** Each target's group and modifier, which filter and adjust a search. See `NearestRequest`. */
export interface Tags {
  groups: Int32Array;
  modifiers?: Float32Array;
  ward?: boolean;
}

function cutoffsOf(size: number, reach?: (query: number) => number): Float32Array {
  const cutoffs = new Float32Array(size).fill(FAR);
  for (let q = 0; reach && q < size; q++) {
    const chord = reach(q);
    cutoffs[q] = Math.min(FAR, chord * chord);
  }
  return cutoffs;
}

/** Rows on a backend, ready for float32 searches. They are reordered; a *position* is an index into that order. */
export class Neighbors {
  readonly quantizer: Quantizer;
  /** The rows' original vectors, with no gaps closed. */
  readonly vectors: Matrix;
  /** The row at each position. */
  readonly rows: Int32Array;
  readonly points: Bounded;
  /** The k-d tree's number of leaves, or 0 when searches compare all pairs. */
  readonly leaves: number;
  private readonly search: Search;

  private constructor(quantizer: Quantizer, vectors: Matrix, { rows, points, boxes }: Arranged, call: Call) {
    this.quantizer = quantizer;
    this.vectors = vectors;
    this.rows = rows;
    this.points = points;
    this.leaves = leavesOf({ points, boxes });
    this.search =
      points.fold === GIVEN ? matrixSearch(quantizer, points) : search(call.backend, { points, boxes });
  }

  /**
   * For searches among the given rows of a space. Closed gaps stay longer than `radius`, so searches within it are
   * fast.
   */
  static async of(space: Space, rows: Int32Array, call: Call, radius?: number): Promise<Neighbors> {
    const { quantizer, vectors } = await frameNeighborhoods(space, call, radius);
    return new Neighbors(quantizer, space.vectors, await arrange(quantizer, vectors, rows, call), call);
  }

  /** For searches from outside points, which the given quantizer must also cover. */
  static async withQuantizer(
    quantizer: Quantizer,
    vectors: Matrix,
    rows: Int32Array,
    call: Call,
  ): Promise<Neighbors> {
    return new Neighbors(quantizer, vectors, await arrange(quantizer, vectors, rows, call), call);
  }

  /**
   * Each query's `count` nearest candidates. Queries are positions, or other points packed by the same quantizer.
   * `reach` gives the chord beyond which a query needs no candidates.
   */
  find(
    queries: Int32Array | Packed,
    count: number,
    tags: Tags,
    call: Call,
    reach?: (query: number) => number,
  ): Promise<Nearest> {
    const { ward = false } = tags;
    const groups = summarizeGroups(tags.groups, this.leaves);
    const modifiers = tags.modifiers
      ? summarizeModifiers(tags.modifiers, this.leaves, ward)
      : new Float32Array(groups.length);
    const cutoffs = cutoffsOf(queries instanceof Int32Array ? queries.length : queries.size, reach);
    return this.search.nearest({ count, ward, groups, modifiers, queries, cutoffs }, call);
  }

  links(count: number): Links | undefined {
    return this.search.links?.(this.points, count);
  }

  release(): void {
    this.search.release();
  }
}
