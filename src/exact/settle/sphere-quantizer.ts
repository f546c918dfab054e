// The error bound for FOREL's moving spheres, whose members a backend marks in float32.

import type { SphereField, SphereMove } from '../../backend/contract.ts';
import type { Progress } from '../../base/progress.ts';
import type { Matrix } from '../../space/points.ts';
import type { Space } from '../../space/space.ts';
import { type Arranged, arrange } from '../filter/arrange.ts';
import { frameNeighborhoods, type Quantized } from '../filter/gaps.ts';

/** The greatest radius: beyond every chord, yet finite in float32 when squared. */
const MAX_RADIUS = 2 ** 60;

export function gapBetween(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let squares = 0;
  for (let c = 0; c < a.length; c++) squares += (a[c] - b[c]) ** 2;
  return Math.sqrt(squares);
}

/**
 * Places rows for spheres of one radius, and checks the backend's inside and outside marks. The *band* is the shell
 * around a sphere's surface in which the backend leaves points undecided.
 */
export class SphereQuantizer {
  readonly band: Pick<SphereField, 'radius' | 'bandBase' | 'bandScale' | 'globe'>;
  private readonly quantized: Quantized;
  private readonly vectors: Matrix;
  private readonly origin: Float64Array;

  private constructor(space: Space, length: number, quantized: Quantized) {
    this.vectors = space.vectors;
    this.quantized = quantized;
    const { quantizer } = this.quantized;
    const radius = Math.min(MAX_RADIUS, quantizer.toChord(length));
    this.origin = new Float64Array(quantizer.dimensions);
    this.band = {
      radius,
      // Several times what `holds` needs, so that the drift of a float32 centre seldom exceeds the band.
      bandBase: (4 * quantizer.relative + 2 ** -15) * radius + 4 * quantizer.floor,
      bandScale: 2 ** -19 + 4 * quantizer.fine,
      globe: quantizer.globe(),
    };
  }

  static async of(space: Space, length: number, progress: Progress): Promise<SphereQuantizer> {
    return new SphereQuantizer(space, length, await frameNeighborhoods(space, progress, length));
  }

  arrange(rows: Int32Array, progress: Progress): Promise<Arranged> {
    return arrange(this.quantized.quantizer, this.quantized.vectors, rows, progress);
  }

  /**
   * Places the centre of a sphere that started at the row `seed`. No sphere crosses a closed gap, so it shifts as the
   * seed did.
   */
  place(given: ArrayLike<number>, seed: number): Float64Array {
    const { quantizer, vectors: closed } = this.quantized;
    const { width, values: own } = this.vectors;
    const values = new Float64Array(given);
    for (let c = 0; closed !== this.vectors && c < width; c++) {
      values[c] = values[c] - own[seed * width + c] + closed.values[seed * width + c];
    }
    quantizer.place({ size: 1, width, values }, 0, values);
    return values;
  }

  /**
   * Whether a move's marks outside the band are also right for the true centre, `placed`. The band must cover the
   * distance between the two centres plus the error bound at the surface, doubled for the rounding of the radius and
   * the band.
   */
  holds({ center, band }: SphereMove, placed: Float64Array): boolean {
    const { quantizer } = this.quantized;
    const bound =
      2 * quantizer.relative * (this.band.radius + band) + quantizer.slackAt(gapBetween(placed, this.origin));
    return band < MAX_RADIUS && gapBetween(center, placed) + bound <= band;
  }
}
