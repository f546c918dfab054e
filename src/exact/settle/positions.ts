// Safe bounds on distances, for methods that rule out pairs by the triangle inequality.

import type { Bounded } from '../../backend/contract.ts';
import { identity } from '../../base/arrays.ts';
import type { Progress } from '../../base/progress.ts';
import type { Space } from '../../space/space.ts';
import { Quantizer } from '../filter/quantizer.ts';

/** A space's rows placed by one quantizer, with bounds on their true chords. */
export class Positions {
  readonly packed: Bounded;
  /** The placed rows in float64, row-major. */
  readonly places: Float64Array;
  private readonly quantizer: Quantizer;

  private constructor(quantizer: Quantizer, packed: Bounded, places: Float64Array) {
    this.quantizer = quantizer;
    this.packed = packed;
    this.places = places;
  }

  static async of(space: Space, progress: Progress): Promise<Positions> {
    const quantizer = new Quantizer(space);
    const { values } = await quantizer.placeAll(space.vectors, identity(space.size), progress);
    return new Positions(quantizer, await quantizer.pack(space.vectors, progress), values);
  }

  /** An upper bound on the chord from a point to a placed vector. */
  farthest(point: number, place: Float64Array): number {
    return this.quantizer.upper(this.chord(point, place), this.packed.slack[point]);
  }

  /** A lower bound on the chord from a point to a placed vector. */
  nearest(point: number, place: Float64Array): number {
    return this.quantizer.lower(this.chord(point, place), this.packed.slack[point]);
  }

  /** Two points are surely within `length` if a sum of chords between them is at most this. */
  chordWithin(length: number): number {
    return this.quantizer.lower(this.quantizer.toChord(length), 0);
  }

  /** Two points are surely farther apart than `length` if a difference of chords is over this. */
  chordPast(length: number): number {
    return this.quantizer.upper(this.quantizer.toChord(length), 0);
  }

  /** A kernel's squared chord from `point` that is under the result is surely within `length`. */
  squareWithin(point: number, length: number): number {
    return Math.max(0, this.quantizer.lower(this.quantizer.toChord(length), this.packed.slack[point])) ** 2;
  }

  /** A kernel's squared chord from `point` that is over the result is surely beyond `length`. */
  squarePast(point: number, length: number): number {
    return this.quantizer.squareLimit(this.quantizer.toChord(length), this.packed.slack[point]);
  }

  /** A kernel's squared chord from `point` that is over the result is surely longer than the one that gave `square`. */
  squarePastSquare(point: number, square: number): number {
    const slack = this.packed.slack[point];
    return this.quantizer.squareLimit(this.quantizer.upper(Math.sqrt(square), slack), slack);
  }

  private chord(point: number, place: Float64Array): number {
    const { places } = this;
    let squares = 0;
    for (let c = 0, at = point * place.length; c < place.length; c++) {
      const gap = places[at + c] - place[c];
      squares += gap * gap;
    }
    return Math.sqrt(squares);
  }
}
