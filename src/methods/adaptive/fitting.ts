import type { Call } from '../../backend/call.ts';
import { where } from '../../base/arrays.ts';
import { renumber } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import { Quantizer } from '../../exact/filter/quantizer.ts';
import { type Labelling, NearestCenter } from '../../exact/settle/nearest-center.ts';
import { seedCenters } from '../../exact/settle/seeding.ts';
import type { Space } from '../../space/space.ts';
import { Lloyd } from '../kmeans/lloyd.ts';
import { Means } from '../kmeans/means.ts';
import { type Clusters, numberClusters } from '../kmeans/partition.ts';
import { Shapes } from './shapes.ts';

/** Seedings drawn, of which the best is kept. These methods have no restarts to make up for a missed cluster. */
const SEEDINGS = 5;
/** The k-means steps after which a start's spread is measured. */
const TRIAL_STEPS = 2;

/** The steps that MacQueen's method and ISODATA share: seeding, assigning rows, and measuring the starting clusters. */
export class Fitting {
  readonly space: Space;
  readonly quantizer: Quantizer;
  readonly means: Means;
  /** Whether clusters keep the order of given centres. Otherwise they are numbered by first row. */
  readonly keepsOrder: boolean;
  private readonly call: Call;
  private nearest: NearestCenter;
  private capacity: number;

  /** `capacity` is the most centres expected, and at least those of the start. */
  constructor(
    space: Space,
    init: Space | undefined,
    masses: Float64Array | undefined,
    capacity: number,
    call: Call,
  ) {
    this.space = space;
    this.quantizer = init ? new Quantizer(space, init) : new Quantizer(space);
    this.means = new Means(space, masses);
    this.keepsOrder = Boolean(init);
    this.call = call;
    this.capacity = capacity;
    this.nearest = new NearestCenter(space, this.quantizer, capacity, call, this.means.summands);
  }

  assign(centers: Space, progress: Progress): Promise<Labelling> {
    if (centers.size > this.capacity) {
      this.nearest.release();
      this.capacity = centers.size;
      this.nearest = new NearestCenter(
        this.space,
        this.quantizer,
        this.capacity,
        this.call,
        this.means.summands,
      );
    }
    return this.nearest.assign(centers, progress);
  }

  /** Draws several greedy k-means++ seedings, and returns the seed rows of the one with the least scatter. */
  async seed(k: number, random: () => number, progress: Progress): Promise<Int32Array> {
    const { means } = this;
    let best: { rows: Int32Array; scatter: number } | undefined;
    let draw = 0;
    do {
      const stage = progress.items(draw, SEEDINGS);
      const rows = await seedCenters(this.nearest, k, means.masses, random, stage);
      const state = await this.assign(this.space.pick(rows), stage.at(1));
      const filled = where(rows.length, (group) => means.mass(state, group) > 0);
      const centers = means.centers(state, filled);
      const scatter = await this.lloyd().inertia(centers, renumber(state.labels, filled, rows.length), stage);
      if (!best || scatter < best.scatter) best = { rows, scatter };
    } while (++draw < SEEDINGS);
    return best.rows;
  }

  /** Measures the clusters after a few k-means steps from `start`. The default thresholds come from their spread. */
  async shapesNear(start: Space, progress: Progress): Promise<Shapes> {
    const { centers, labels } = await this.lloyd().run(start, progress);
    return Shapes.of(this, centers, labels, progress);
  }

  /** Numbers the clusters of the result, given each row's nearest centre. Centres with no rows are dropped. */
  clusters(centers: Space, nearest: Int32Array): Clusters {
    return numberClusters(centers, nearest, this.keepsOrder);
  }

  private lloyd(): Lloyd {
    return new Lloyd(this.nearest, this.means, {
      jancey: false,
      reseed: true,
      tolerance: 0,
      maxIterations: TRIAL_STEPS,
    });
  }
}

/** The weighted mean of two rows. The values are halved before subtracting, because their difference may overflow. */
export function blend(a: Float64Array, aMass: number, b: Float64Array, bMass: number): Float64Array {
  if (bMass > aMass) return blend(b, bMass, a, aMass);
  return a.map((x, c) => x + (b[c] / 2 - x / 2) * ((2 * bMass) / (aMass + bMass)));
}
