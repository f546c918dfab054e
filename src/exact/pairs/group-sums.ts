// Each row's summed distance to a group of rows, computed by kernels without a matrix. Average linkage and the
// silhouette rest on it.

import type { Call } from '../../backend/call.ts';
import { padded, type Reducer } from '../../backend/contract.ts';
import { type Backend, reducer } from '../../backend/operations.ts';
import { FAR } from '../../base/kernel-constants.ts';
import type { Progress } from '../../base/progress.ts';
import type { Space } from '../../space/space.ts';
import type { Quantizer } from '../filter/quantizer.ts';
import { INPUT_ERROR, type PairTerms } from './pair-terms.ts';

/** The most values sent or read back in one batch. */
const MAX_BATCH_VALUES = 2 ** 22;
/** The most coordinate pairs compared in one batch. */
const MAX_BATCH_PAIRS = 2 ** 30;

/** The space that holds the groups' members, if it is another one, and their weights: integers up to 2²⁴. */
interface Members {
  sources?: Space;
  weights?: Float64Array;
}

/** The part of a group that one float32 sum covers. */
interface Piece {
  group: number;
  rows: Int32Array;
  first: boolean;
  last: boolean;
}

/** Ways to combine a piece's value with its group's total. */
const [REPLACE, ADD, MAXIMUM] = [0, 1, 2];

/**
 * Combines a kernel's values into `sums` from row `start` on. Stops at the first untrusted value and returns its row.
 */
function combineTrusted(
  sums: Float64Array,
  rough: Float32Array,
  trusted: Float64Array,
  weight: number,
  fold: number,
  start: number,
): number {
  const size = sums.length;
  const flagged = FAR / 2;
  const replaces = fold === REPLACE;
  const adds = fold === ADD;
  for (let p = start; p < size; p++) {
    const value = rough[p];
    if (!(value >= trusted[p] * weight && value < flagged)) return p;
    if (replaces) sums[p] = value;
    else if (adds) sums[p] += value;
    else if (value > sums[p]) sums[p] = value;
  }
  return size;
}

/**
 * For a group of rows, every row's Σ weight·term over the members, or the greatest term (see `PairTerms`). The mean
 * length from such a sum has a relative error under `terms.error`. Where a kernel cannot guarantee that, the host
 * computes the sum in float64.
 */
export class GroupSums {
  private readonly space: Space;
  private readonly sources: Space;
  private readonly quantizer: Quantizer;
  private readonly terms: PairTerms;
  private readonly weights?: Float64Array;
  /** Per row: the least mean term at which a kernel's sum is accurate enough. */
  private readonly trusted: Float64Array;
  private readonly sums: Float64Array;
  private readonly backend: Backend;
  /** Created at first use, which uploads the rows. */
  private reducer?: Reducer;

  constructor(
    space: Space,
    quantizer: Quantizer,
    terms: PairTerms,
    call: Call,
    { sources = space, weights }: Members = {},
  ) {
    this.sources = sources;
    this.space = space;
    this.quantizer = quantizer;
    this.terms = terms;
    this.weights = weights;
    this.backend = call.backend;
    this.trusted = new Float64Array(space.size);
    this.sums = new Float64Array(space.size);
  }

  /** Calls `sink` for each group in turn. Groups must not be empty, and the array of sums is reused. */
  async forEach(
    groups: Int32Array[],
    progress: Progress,
    sink: (group: number, sums: Float64Array) => void,
  ): Promise<void> {
    const { space, terms, sums } = this;
    const pieces: Piece[] = [];
    for (const [group, rows] of groups.entries()) {
      for (let at = 0; at < rows.length; at += terms.perSum) {
        pieces.push({
          group,
          rows: rows.subarray(at, at + terms.perSum),
          first: at === 0,
          last: at + terms.perSum >= rows.length,
        });
      }
    }
    const width = padded(space.size);
    for (let start = 0, end = 0; start < pieces.length; start = end) {
      const pairs = Math.min(MAX_BATCH_PAIRS, this.backend.mostPairs ?? Infinity);
      const mostRows = Math.min(MAX_BATCH_VALUES, pairs / width) / this.quantizer.dimensions;
      let rows = 0;
      do rows += pieces[end++].rows.length;
      while (end < pieces.length && rows < mostRows && (end - start) * width < MAX_BATCH_VALUES);
      const batch = pieces.slice(start, end);
      const rough = await this.reduce(batch, rows, progress.at(start / pieces.length));
      for (const [i, piece] of batch.entries()) {
        this.add(piece, rough.subarray(i * width, (i + 1) * width));
        if (piece.last) sink(piece.group, sums);
        if (progress.due) await progress.step((start + i) / pieces.length);
      }
    }
  }

  release(): void {
    this.reducer?.release();
  }

  private async open(progress: Progress): Promise<Reducer> {
    const { space, quantizer, terms, trusted } = this;
    const points = await quantizer.pack(space.vectors, progress);
    const nearSquares = new Float32Array(padded(space.size));
    for (let row = 0; row < space.size; row++) {
      const chord = Math.max(points.slack[row] / INPUT_ERROR, terms.leastChord);
      if (terms.perPair) nearSquares[row] = Math.min(FAR, chord * chord);
      trusted[row] = terms.perPair
        ? -Infinity
        : terms.term(space.geometry.toLength(quantizer.unscale(chord)));
    }
    return reducer(this.backend, points, nearSquares, terms.law);
  }

  private async reduce(batch: Piece[], size: number, progress: Progress): Promise<Float32Array> {
    const rows = new Int32Array(size);
    const ends = new Int32Array(batch.length);
    let at = 0;
    for (const [i, piece] of batch.entries()) {
      rows.set(piece.rows, at);
      ends[i] = at += piece.rows.length;
    }
    const weights = Float32Array.from(rows, (row) => this.weights?.[row] ?? 1);
    this.reducer ??= await this.open(progress);
    return this.reducer.reduce(
      await this.quantizer.pack(this.sources.vectors, progress, rows),
      weights,
      ends,
      progress,
    );
  }

  private add({ rows, first }: Piece, rough: Float32Array): void {
    const { sums, trusted } = this;
    const { adds } = this.terms;
    const weight = adds ? rows.reduce((total, row) => total + (this.weights?.[row] ?? 1), 0) : 1;
    const fold = first ? REPLACE : adds ? ADD : MAXIMUM;
    for (let p = combineTrusted(sums, rough, trusted, weight, fold, 0); p < sums.length; ) {
      const value = this.measure(rows, p);
      sums[p] = fold === REPLACE ? value : fold === ADD ? sums[p] + value : Math.max(sums[p], value);
      p = combineTrusted(sums, rough, trusted, weight, fold, p + 1);
    }
  }

  private measure(rows: Int32Array, p: number): number {
    const { space, terms, weights } = this;
    let value = 0;
    for (let i = 0; i < rows.length; i++) {
      const term = terms.term(this.sources.length(rows[i], p, space));
      value = terms.adds ? value + (weights ? weights[rows[i]] : 1) * term : Math.max(value, term);
    }
    return value;
  }
}
