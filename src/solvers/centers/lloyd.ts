import type { Pace } from '../../call/pace.ts';
import type { Space } from '../../space/space.ts';
import { equal, identity, where } from '../../structures/arrays.ts';
import { groupsByFirstRow, renumber } from '../../structures/labels.ts';
import type { Iterated } from '../../types.ts';
import type { Means } from './means.ts';
import type { Labelling, NearestCenter } from './nearest-center.ts';

export interface LloydSettings {
  jancey: boolean;
  reseed: boolean;
  maxIterations: number;
  onAssigned?: (iteration: number, centers: Space, labels: Int32Array) => unknown;
}

/** Centres, and the label of each row's nearest. */
export interface Fit extends Iterated {
  centers: Space;
  labels: Int32Array;
  tied: boolean;
}

/** Assigning and averaging in turn, over points that stay on the backend. */
export class Lloyd {
  private readonly nearest: NearestCenter;
  private readonly means: Means;
  private readonly settings: LloydSettings;

  constructor(nearest: NearestCenter, means: Means, settings: LloydSettings) {
    this.nearest = nearest;
    this.means = means;
    this.settings = settings;
  }

  /** Σ mass·d² from each row to its centre, as `Frame.square`s. */
  inertia(centers: Space, labels: Int32Array): number {
    const { frame, space } = this.nearest;
    const { masses } = this.means;
    let sum = 0;
    for (let row = 0; row < labels.length; row++) {
      const mass = masses ? masses[row] : 1;
      if (mass > 0) sum += mass * frame.square(space, row, centers, labels[row]);
    }
    return sum;
  }

  /** The centres of given labels, with empty clusters treated as in any iteration. */
  centersOf(given: Int32Array, k: number): Space {
    const state = { ...this.means.totalsOf(given, k), labels: given.slice(), tied: false };
    const filled = this.filled(state);
    const centers = this.means.centers(state, given, filled);
    if (!this.settings.reseed || filled.length === k) return centers;
    this.reseed(state, centers, renumber(given, filled, k));
    return this.means.centers(state, state.labels, this.filled(state));
  }

  /** Iterates from `start`, keeping its order of clusters. */
  async run(start: Space, pace: Pace, spent = 0): Promise<Fit> {
    const { maxIterations, onAssigned } = this.settings;
    // Reflected centres swing for ever, and can flip a border row each time, so they get only part of the run.
    let reflectUntil = this.settings.jancey && spent === 0 ? Math.max(50, maxIterations / 2) : 0;
    let centers = start;
    let state = await this.nearest.assign(centers, pace.part(0, 0));
    let iterations = spent;
    let converged = false;
    if (onAssigned && spent === 0) await onAssigned(0, centers, state.labels);
    while (!converged && iterations < maxIterations) {
      const whole = this.filled(state).length === centers.size;
      if (!whole && this.settings.reseed) this.reseed(state, centers, state.labels);
      const filled = this.filled(state);
      const before =
        filled.length === centers.size ? state.labels : renumber(state.labels, filled, centers.size);
      const reflects = whole && iterations < reflectUntil;
      const centroids = this.means.centers(state, state.labels, filled);
      centers = reflects ? this.reflect(centers, centroids) : centroids;
      iterations++;
      // How many iterations there will be is unknown; most runs take a few dozen.
      const done = iterations / (iterations + 20);
      state = await this.nearest.assign(centers, pace.part(done, done));
      if (equal(state.labels, before)) {
        converged = !reflects;
        reflectUntil = 0;
      }
      if (onAssigned) await onAssigned(iterations, centers, state.labels);
      await pace.step(done);
    }
    const used = where(centers.size, (group) => state.counts[group] > 0);
    const labels = used.length === centers.size ? state.labels : renumber(state.labels, used, centers.size);
    return { centers: centers.pick(used), labels, tied: state.tied, iterations, converged };
  }

  /** Numbers clusters by first row. That can turn a tie the other way, and then the run goes on. */
  async numberByFirstRow(first: Fit, pace: Pace): Promise<Fit> {
    for (let fit = first; ; ) {
      const order = groupsByFirstRow(fit.labels, fit.centers.size);
      if (equal(order, identity(order.length))) return fit;
      const sorted = {
        ...fit,
        centers: fit.centers.pick(order),
        labels: renumber(fit.labels, order, order.length),
      };
      if (!fit.tied || !fit.converged) return sorted;
      if (equal((await this.nearest.assign(sorted.centers, pace)).labels, sorted.labels)) return sorted;
      fit = await this.run(sorted.centers, pace, fit.iterations);
    }
  }

  private filled(state: Labelling): Int32Array {
    return where(state.counts.length, (group) => this.means.mass(state, group) > 0);
  }

  /**
   * Gives each empty cluster the row farthest from its centre, the lowest on a tie. A row on its centre, or
   * alone in its cluster, would gain nothing and stays. `centerOf` indexes `centers`.
   */
  private reseed(state: Labelling, centers: Space, centerOf: Int32Array): void {
    const { frame, space } = this.nearest;
    const { means } = this;
    const { labels } = state;
    const members = new Int32Array(state.counts.length);
    const squares = Float64Array.from(labels, (label, row) => {
      if (means.masses?.[row] === 0) return 0;
      members[label]++;
      return frame.square(space, row, centers, centerOf[row]);
    });
    for (const group of where(members.length, (group) => members[group] === 0)) {
      let farthest = -1;
      for (let row = 0, most = 0; row < labels.length; row++) {
        if (squares[row] > most && members[labels[row]] > 1) [farthest, most] = [row, squares[row]];
      }
      if (farthest < 0) return;
      members[labels[farthest]]--;
      means.add(state, farthest, labels[farthest], -1);
      means.add(state, farthest, group);
      labels[farthest] = group;
    }
  }

  /** Jancey's step, 2·centroid - centre. */
  private reflect(centers: Space, centroids: Space): Space {
    const { width, values } = centroids.vectors;
    const rows = centroids.toArray();
    for (let group = 0; group < centers.size; group++) {
      const at = group * width;
      const far = Float64Array.from(
        values.subarray(at, at + width),
        (x, c) => x + (x - centers.vectors.values[at + c]),
      );
      const row = far.every(Number.isFinite) && centers.geometry.centerRow(far);
      if (row) rows.set(row, group * row.length);
    }
    return centers.with(rows);
  }
}
