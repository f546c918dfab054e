// Lloyd's algorithm: give each row to its nearest centre, move each centre to the mean of its rows, and repeat. The
// CPU backend skips the centres that cannot have become a row's nearest, by bounds like those of Yinyang k-means.

import { equal, identity, where } from '../../base/arrays.ts';
import { countSizes, groupsByFirstRow, renumber } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import type { Iterated } from '../../base/types.ts';
import type { Labelling, NearestCenter, Summary } from '../../exact/settle/nearest-center.ts';
import type { Space } from '../../space/space.ts';
import type { Means } from './means.ts';

export interface LloydSettings {
  jancey: boolean;
  reseed: boolean;
  maxIterations: number;
  /** A run also ends when the centres' move has lowered the inertia by at most this share of it. */
  tolerance: number;
  onAssigned?: (iteration: number, centers: Space, labels: Int32Array) => unknown;
}

/** Centres, and the label of each row's nearest. */
export interface Fit extends Iterated {
  centers: Space;
  labels: Int32Array;
  /** Whether some row is exactly as near to two centres. */
  tied: boolean;
  /** Present only if the run had to measure it. */
  inertia?: number;
}

/** The clusters that have mass. */
function filledOf({ counts }: Summary): Int32Array {
  return where(counts.length, (group) => counts[group] > 0);
}

/** Alternates assignment and averaging, over points that stay on the backend. */
export class Lloyd {
  private readonly nearest: NearestCenter;
  private readonly means: Means;
  private readonly settings: LloydSettings;

  constructor(nearest: NearestCenter, means: Means, settings: LloydSettings) {
    this.nearest = nearest;
    this.means = means;
    this.settings = settings;
  }

  inertia(centers: Space, labels: Int32Array, progress: Progress): Promise<number> {
    return this.nearest.inertia(centers, labels, this.means.masses, progress);
  }

  /** The centres of given labels, with empty clusters treated as in any iteration. */
  async centersOf(given: Int32Array, k: number, progress: Progress): Promise<Space> {
    const state = { ...(await progress.through(this.means.totalsOf(given, k))), labels: given.slice() };
    const filled = filledOf(state);
    const centers = this.means.centers(state, filled);
    if (!this.settings.reseed || filled.length === k) return centers;
    await this.reseed(state, centers, renumber(given, filled, k), progress);
    return this.means.centers(state, filledOf(state));
  }

  /**
   * Iterates from `start`, keeping its order of clusters; `spent` iterations have run already. Labels are read back
   * from the backend only when needed.
   */
  async run(start: Space, progress: Progress, spent = 0): Promise<Fit> {
    const { nearest, means } = this;
    const { maxIterations, tolerance, onAssigned } = this.settings;
    // Jancey's reflected centres can oscillate for ever, flipping a border row each time, so the run ends with plain
    // steps.
    let reflectUntil = this.settings.jancey && spent === 0 ? Math.max(50, maxIterations / 2) : 0;
    let centers = start;
    let state = await nearest.step(centers, Boolean(onAssigned), progress.at(0));
    let iterations = spent;
    let converged = false;
    let inertia: number | undefined;
    // The last inertia measured. Plain steps only lower it, so a gain over `tolerance` times this value shows without
    // a new measurement that the run has not converged.
    let ceiling = Infinity;
    if (spent === 0) await onAssigned?.(0, centers, state.labels as Int32Array);
    while (!converged && iterations < maxIterations) {
      const whole = filledOf(state).length === centers.size;
      const before = whole ? undefined : await this.refill(state, centers, progress);
      const reflects = whole && iterations < reflectUntil;
      const centroids = means.centers(state, filledOf(state));
      const gain = tolerance > 0 && whole && !reflects ? this.gain(state, centers, centroids) : Number.NaN;
      const small = gain <= tolerance * ceiling;
      centers = reflects ? this.reflect(centers, centroids) : centroids;
      iterations++;
      // How many iterations there will be is unknown; most runs take a few dozen.
      const done = iterations / (iterations + 20);
      const withLabels = !whole || small || iterations === maxIterations || Boolean(onAssigned);
      state = await nearest.step(centers, withLabels, progress.at(done));
      const labels = state.labels as Int32Array;
      inertia = small ? await this.inertia(centers, labels, progress) : undefined;
      ceiling = inertia ?? ceiling;
      converged = small && gain <= tolerance * ceiling;
      if (before ? equal(labels, before) : !state.changed) {
        converged = !reflects;
        reflectUntil = 0;
      }
      if (onAssigned) await onAssigned(iterations, centers, labels);
      await progress.step(done);
    }
    const all = state.labels ?? (await nearest.labels());
    const sizes = countSizes(all, centers.size);
    const used = where(centers.size, (group) => sizes[group] > 0);
    const labels = used.length === centers.size ? all : renumber(all, used, centers.size);
    return { centers: centers.pick(used), labels, tied: state.tied, iterations, converged, inertia };
  }

  /**
   * Renumbers clusters by first row. Ties go to the lowest number, so that can change a label; the run then
   * continues.
   */
  async numberByFirstRow(first: Fit, progress: Progress): Promise<Fit> {
    for (let fit = first; ; ) {
      const order = groupsByFirstRow(fit.labels, fit.centers.size);
      if (equal(order, identity(order.length))) return fit;
      const sorted = {
        ...fit,
        centers: fit.centers.pick(order),
        labels: renumber(fit.labels, order, order.length),
      };
      if (!fit.tied || !fit.converged) return sorted;
      if (equal((await this.nearest.assign(sorted.centers, progress)).labels, sorted.labels)) return sorted;
      fit = await this.run(sorted.centers, progress, fit.iterations);
    }
  }

  /** Σ mass·d²(centre, centroid): how much moving the centres to the centroids lowers a Euclidean inertia. */
  private gain(state: Summary, centers: Space, centroids: Space): number {
    let gain = 0;
    for (let group = 0; group < centers.size; group++) {
      gain += this.means.mass(state, group) * this.nearest.quantizer.square(centers, group, centroids, group);
    }
    return gain;
  }

  /**
   * Reseeds empty clusters, if the settings ask for it. Returns the labels, renumbered to omit clusters still empty.
   */
  private async refill(
    state: Summary & Partial<Labelling>,
    centers: Space,
    progress: Progress,
  ): Promise<Int32Array> {
    const labels = state.labels?.slice() ?? (await this.nearest.labels());
    if (this.settings.reseed)
      this.nearest.relabel(await this.reseed({ ...state, labels }, centers, labels, progress));
    return renumber(labels, filledOf(state), centers.size);
  }

  /**
   * Gives each empty cluster the row farthest from its centre, the lowest on a tie. A row on its centre, or alone in
   * its cluster, is never moved. `centerOf` indexes `centers`. Returns (row, new label) pairs.
   */
  private async reseed(
    state: Labelling,
    centers: Space,
    centerOf: Int32Array,
    progress: Progress,
  ): Promise<number[]> {
    const { quantizer, space } = this.nearest;
    const { means } = this;
    const { labels } = state;
    const moved: number[] = [];
    const members = new Int32Array(state.counts.length);
    const squares = new Float64Array(labels.length);
    await progress.each(labels.length, quantizer.rowCost, (first, end) => {
      for (let row = first; row < end; row++) {
        if (means.masses?.[row] === 0) continue;
        members[labels[row]]++;
        squares[row] = quantizer.square(space, row, centers, centerOf[row]);
      }
    });
    for (const group of where(members.length, (group) => members[group] === 0)) {
      let farthest = -1;
      for (let row = 0, most = 0; row < labels.length; row++) {
        if (squares[row] > most && members[labels[row]] > 1) [farthest, most] = [row, squares[row]];
      }
      if (farthest < 0) break;
      members[labels[farthest]]--;
      means.add(state, farthest, labels[farthest], -1);
      means.add(state, farthest, group);
      labels[farthest] = group;
      moved.push(farthest, group);
    }
    state.firsts.set(means.firstsOf(labels, members.length));
    return moved;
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
