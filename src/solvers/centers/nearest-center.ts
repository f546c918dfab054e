import { type Assigner, type Bounded, PAIR, UNCLEAR } from '../../backend.ts';
import type { Pace } from '../../call/pace.ts';
import type { Frame } from '../../filter/frame.ts';
import type { Run } from '../../run.ts';
import type { Space } from '../../space/space.ts';
import { addTerms, type Terms } from '../../structures/exact-sums.ts';
import { countSizes } from '../../structures/labels.ts';
import type { Totals } from './means.ts';

export interface Labelling extends Totals {
  labels: Int32Array;
  /** Whether some row was exactly as near to two centres, so that their order mattered. */
  tied: boolean;
}

/** A space held on a backend, to be assigned to centres again and again. */
export class NearestCenter {
  readonly space: Space;
  readonly frame: Frame;
  readonly points: Bounded;
  private readonly terms?: Terms;
  private readonly assigner: Assigner;

  /** Every centre must lie within a few times the frame's extent. With `terms`, clusters are summed too. */
  constructor(space: Space, frame: Frame, mostCenters: number, run: Run, terms?: Terms) {
    this.space = space;
    this.frame = frame;
    this.terms = terms;
    this.points = frame.pack(space.vectors);
    this.assigner = run.backend.assigner(this.points, mostCenters, terms);
  }

  /** Each row's nearest centre in float64, the lowest on a tie. */
  async assign(centers: Space, pace: Pace): Promise<Labelling> {
    const { frame, space, terms } = this;
    const { verdicts: labels, sums } = await this.assigner.assign(frame.pack(centers.vectors), pace);
    let tied = false;
    let settled = 0;
    for (let row = 0; row < labels.length; row++) {
      if (labels[row] >= 0) continue;
      let [first, last, step] = [0, centers.size - 1, 1];
      if (labels[row] !== UNCLEAR) {
        const [a, b] = [Math.floor((-2 - labels[row]) / PAIR), (-2 - labels[row]) % PAIR];
        [first, last, step] = [Math.min(a, b), Math.max(a, b), Math.abs(a - b)];
      }
      let least = Infinity;
      labels[row] = first;
      for (let center = first; center <= last; center += step) {
        const square = frame.square(space, row, centers, center);
        tied ||= square === least;
        if (square < least) {
          least = square;
          labels[row] = center;
        }
      }
      if (terms) addTerms(terms, row, sums, labels[row], 1);
      if (++settled % 256 === 0) await pace.step();
    }
    return { labels, sums, counts: countSizes(labels, centers.size), tied };
  }

  /** Float32 squared chords in the frame: a row for each of these rows, `padded(size)` wide. */
  squaredChords(rows: Int32Array): Promise<Float32Array> {
    return this.assigner.squaredChords(this.frame.pack(this.space.vectors, rows));
  }

  release(): void {
    this.assigner.release();
  }
}
