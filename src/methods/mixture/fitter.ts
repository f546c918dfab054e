// Fits a Gaussian mixture by expectation-maximisation (Dempster, Laird and Rubin), starting from labels.

import type { Call } from '../../backend/call.ts';
import { MixturePasses } from '../../backend/cpu/mixture-passes.ts';
import { pick } from '../../base/arrays.ts';
import { ForelError } from '../../base/errors.ts';
import { countSizes, groupsByFirstRow } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import type { Iterated } from '../../base/types.ts';
import { log } from '../../space/logarithms.ts';
import type { Space } from '../../space/space.ts';
import type { Weights } from '../../space/weights.ts';
import { CenteredRows } from '../map/centered.ts';
import {
  COVARIANCES,
  type Components,
  type Covariance,
  isFull,
  likeliest,
  maximize,
  offsetsOf,
  parameterCount,
} from './gaussians.ts';

/** This share of a column's variance within the starting clusters is added to each component's, so that none is 0. */
const VARIANCE_FLOOR = 1e-6;
/** The most entries in all covariance matrices together. */
const MOST_ENTRIES = 2 ** 25;
/** `'auto'` tries covariance matrices only if a pass takes at most this many products. */
const MAX_AUTO_PRODUCTS = 2 ** 32;

export interface FitSettings {
  covariance: Covariance | 'auto';
  /** A run ends when an iteration raises the log-likelihood by at most this much per row. */
  tolerance: number;
  maxIterations: number;
}

/** A fitted mixture. Its components are in the units of `CenteredRows`. */
export interface Fit extends Components, Iterated {
  covariance: Covariance;
  logLikelihood: number;
  bic: number;
}

export class Fitter {
  readonly rows: CenteredRows;
  private readonly passes: MixturePasses;
  private readonly mass: number;
  /** The sample size for the BIC: the sum of the weights, or the number of rows with weight if that is greater. */
  private readonly count: number;

  private constructor(rows: CenteredRows, passes: MixturePasses, weights?: Weights) {
    this.rows = rows;
    this.passes = passes;
    this.mass = weights?.masses.reduce((sum, mass) => sum + mass) ?? rows.size;
    const present = weights?.masses.reduce((sum, mass) => sum + Math.sign(mass), 0) ?? rows.size;
    this.count = Math.min(1e100, Math.max(present, this.mass * (weights?.unit ?? 1)));
  }

  /** For mixtures of about `k` components. */
  static async of(space: Space, weights: Weights | undefined, k: number, call: Call): Promise<Fitter> {
    const rows = await CenteredRows.of(space, call);
    const cost = 40 * rows.size * k * (rows.width + 16) * Math.min(32, rows.width + 2);
    return new Fitter(rows, await MixturePasses.of(call.backend, rows, weights?.masses, cost, call), weights);
  }

  /** Fits from labels in [0, k). Under `'auto'` it keeps the least BIC among the covariance types with enough rows. */
  async fit(
    labels: Int32Array,
    k: number,
    settings: FitSettings,
    progress: Progress,
    affordable = MAX_AUTO_PRODUCTS,
  ): Promise<Fit> {
    const { size, width } = this.rows;
    const smallest = Math.min(...countSizes(labels, k).filter(Boolean));
    const suits = (covariance: Covariance): boolean => {
      if (width === 1) return covariance === 'spherical' || covariance === 'tied';
      if (!isFull(covariance)) return true;
      return (
        k * width * width <= Math.min(MOST_ENTRIES, affordable / size) &&
        (covariance === 'full' ? smallest : size - k) > 2 * width
      );
    };
    if (settings.covariance !== 'auto' && isFull(settings.covariance) && k * width * width > MOST_ENTRIES) {
      throw new ForelError(
        'too-large',
        `${k} covariance matrices of ${width} columns are over the limit of ${MOST_ENTRIES} entries; try "diagonal"`,
      );
    }
    const tried = settings.covariance === 'auto' ? COVARIANCES.filter(suits) : [settings.covariance];
    const start = await this.startOf(labels, k, progress);
    let best: Fit | undefined;
    for (const [attempt, covariance] of tried.entries()) {
      const fit = await this.run(covariance, labels, start, settings, progress.items(attempt, tried.length));
      if (!best || fit.bic < best.bic) best = fit;
    }
    return best as Fit;
  }

  /**
   * Computes memberships and labels, dropping components that are no row's likeliest. Components are numbered by
   * first row unless `keepOrder` is set.
   */
  async label(
    given: Fit,
    keepOrder: boolean,
    progress: Progress,
  ): Promise<{ fit: Fit; memberships: Float64Array; labels: Int32Array }> {
    const { size, width } = this.rows;
    for (let fit = given, attempt = 0; ; attempt++) {
      const k = fit.offsets.length;
      const memberships = new Float64Array(size * k);
      const { logLikelihood } = await this.passes.pass(fit, progress, { memberships });
      const labels = likeliest(memberships, k);
      const order = groupsByFirstRow(labels, k);
      // Ties could change the order for ever, so reordering stops after three attempts.
      if (keepOrder || attempt > 2) order.sort();
      if (order.length === k && order.every((component, at) => component === at))
        return { fit: { ...fit, ...this.judge(fit.covariance, k, logLikelihood) }, memberships, labels };
      const kept = pick(fit.proportions, order);
      const total = kept.reduce((sum, proportion) => sum + proportion);
      const proportions = kept.map((proportion) => proportion / total);
      const [means, factors, covariances] = [fit.means, fit.factors, fit.covariances].map((array) =>
        pick(array, order, array.length / k),
      );
      fit = {
        ...fit,
        means,
        factors,
        covariances,
        proportions,
        offsets: offsetsOf(proportions, factors, width),
      };
    }
  }

  release(): void {
    this.passes.release();
  }

  private judge(covariance: Covariance, k: number, sum: number): { logLikelihood: number; bic: number } {
    const { rows, count } = this;
    const logLikelihood = count * (sum / this.mass - rows.width * log(rows.unscale(1)));
    return { logLikelihood, bic: parameterCount(covariance, k, rows.width) * log(count) - 2 * logLikelihood };
  }

  /** The starting clusters' means, and each column's variance floor. */
  private async startOf(
    labels: Int32Array,
    k: number,
    progress: Progress,
  ): Promise<{ means: Float64Array; floors: Float64Array }> {
    const { width } = this.rows;
    const zeros = new Float64Array(k * width);
    const about = async (means: Float64Array) =>
      (
        await this.passes.pass(
          { full: false, means, factors: zeros, offsets: zeros.subarray(0, k) },
          progress,
          { labels },
        )
      ).moments;
    const first = await about(zeros);
    const means = zeros.map(
      (_, at) => first[Math.floor(at / width)].gap(at % width) / (first[Math.floor(at / width)].mass || 1),
    );
    const variances = (moments: typeof first): Float64Array =>
      new Float64Array(width).map(
        (_, c) => moments.reduce((sum, { square }) => sum + square(c), 0) / this.mass,
      );
    const [within, overall] = [variances(await about(means)), variances(first)];
    // A column that is constant within clusters, up to rounding, uses its overall spread, or else the columns' mean.
    const spreads = within.map((variance, c) => (variance > 1e-24 * overall[c] ? variance : overall[c]));
    const usual = spreads.reduce((sum, variance) => sum + variance) / width || 1;
    return {
      means,
      floors: spreads.map((variance) => Math.max(1e-290, VARIANCE_FLOOR * (variance || usual))),
    };
  }

  private async run(
    covariance: Covariance,
    labels: Int32Array,
    { means, floors }: { means: Float64Array; floors: Float64Array },
    { tolerance, maxIterations }: FitSettings,
    progress: Progress,
  ): Promise<Fit> {
    const none = new Float64Array(means.length / floors.length);
    const { moments } = await this.passes.pass(
      { full: isFull(covariance), means, factors: none, offsets: none },
      progress,
      { labels },
    );
    let components = await progress.through(maximize(covariance, moments, means, floors));
    for (let iterations = 1, before = -Infinity; ; iterations++) {
      const { logLikelihood, moments } = await this.passes.pass(components, progress);
      components = await progress.through(maximize(covariance, moments, components.means, floors));
      const converged = logLikelihood - before <= tolerance * this.mass;
      if (converged || iterations === maxIterations)
        return {
          ...components,
          covariance,
          iterations,
          converged,
          ...this.judge(covariance, components.offsets.length, logLikelihood),
        };
      before = logLikelihood;
      if (progress.due) await progress.step(iterations / (iterations + 20));
    }
  }
}
