import type { SphereField, SphereMove } from '../backend.ts';
import type { Pace } from '../call/pace.ts';
import { type Arranged, arrange } from '../filter/arrange.ts';
import { type Framed, frameNeighborhoods } from '../filter/gaps.ts';
import type { Matrix } from '../space/points.ts';
import type { Space } from '../space/space.ts';

/** Beyond every chord, and still finite in float32 when squared. */
const WIDEST = 2 ** 60;

export function gapBetween(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let squares = 0;
  for (let c = 0; c < a.length; c++) squares += (a[c] - b[c]) ** 2;
  return Math.sqrt(squares);
}

/** The frame in which a backend marks spheres of one radius, and the test of whether its marks are right. */
export class SphereFrame {
  readonly band: Pick<SphereField, 'radius' | 'bandBase' | 'bandScale' | 'globe'>;
  private readonly framed: Framed;
  private readonly vectors: Matrix;
  private readonly origin: Float64Array;

  constructor(space: Space, length: number) {
    this.vectors = space.vectors;
    this.framed = frameNeighborhoods(space, length);
    const { frame } = this.framed;
    const radius = Math.min(WIDEST, frame.toChord(length));
    this.origin = new Float64Array(frame.dimensions);
    this.band = {
      radius,
      // Several times what `holds` needs, so that the drift of a float32 centre seldom passes it.
      bandBase: (4 * frame.relative + 2 ** -15) * radius + 4 * frame.floor,
      bandScale: 2 ** -19 + 4 * frame.fine,
      globe: frame.globe(),
    };
  }

  arrange(rows: Int32Array, pace: Pace): Promise<Arranged> {
    return arrange(this.framed.frame, this.framed.vectors, rows, pace);
  }

  /** The position of a vector that a sphere has reached from the row `seed`. No sphere crosses a closed gap. */
  place(given: ArrayLike<number>, seed: number): Float64Array {
    const { frame, vectors: closed } = this.framed;
    const { width, values: own } = this.vectors;
    const values = new Float64Array(given);
    for (let c = 0; closed !== this.vectors && c < width; c++) {
      values[c] = values[c] - own[seed * width + c] + closed.values[seed * width + c];
    }
    frame.place({ size: 1, width, values }, 0, values);
    return values;
  }

  /**
   * Whether the move's clear marks are true of a sphere at `placed`: its band must cover the gap between the two
   * centres and the frame's bound at the surface, taken twice for the rounding of the radius and the band.
   */
  holds({ center, band }: SphereMove, placed: Float64Array): boolean {
    const { frame } = this.framed;
    const bound =
      2 * frame.relative * (this.band.radius + band) + frame.slackAt(gapBetween(placed, this.origin));
    return band < WIDEST && gapBetween(center, placed) + bound <= band;
  }
}
