// Friedman and Rubin's criteria, which compare the scatter matrices within clusters (W) and between them (B), and so
// suit slanted clusters.

import { dot } from '../../base/arrays.ts';
import type { Progress } from '../../base/progress.ts';
import { exp, log } from '../../space/logarithms.ts';
import { type Criterion, clearlyUnder, type Problem } from './criterion.ts';
import type { Report } from './descend.ts';
import { Factor } from './factor.ts';
import type { Groups } from './groups.ts';

/** ln det Q for the metric's quadratic form Q. It scales the reported det W and affects no move. */
function logFormDeterminant({ space }: Problem): number {
  const { transform } = space.geometry;
  let sum = 0;
  for (let c = 0; transform && c < space.vectors.width; c++) {
    const axis = new Float64Array(space.vectors.width);
    axis[c] = 1;
    transform.apply(axis);
    sum += 2 * log(axis[c] * transform.scale);
  }
  return sum;
}

/**
 * Least det W, or greatest tr(W⁻¹B). Moving x from a to b changes W by β·vv' - α·uu', with u = x - ca,
 * v = x - cb, α = w·Wa/(Wa - w) and β = w·Wb/(Wb + w). Where W is the identity, both changes follow from dot
 * products, so a visit costs O(d² + kd), and O(k²) more for the trace.
 */
export class FriedmanRubin implements Criterion {
  readonly groups: Groups;
  private readonly problem: Problem;
  private readonly byTrace: boolean;
  private factor!: Factor;
  /** The row from which centroids are measured. It is in the heaviest group, so that it is not a far outlier. */
  private origin = 0;
  /** Whitened centroids less their mean, the dot products of those, and tr(W⁻¹B). */
  private readonly centroids: Float64Array[];
  private readonly products: Float64Array[];
  private trace = 0;
  private readonly u: Float64Array;
  private readonly v: Float64Array;
  /** The dot product of u with each centroid. */
  private readonly along: Float64Array;

  private constructor(problem: Problem, groups: Groups, byTrace: boolean) {
    const { width } = problem.space.vectors;
    this.problem = problem;
    this.groups = groups;
    this.byTrace = byTrace;
    this.centroids = Array.from({ length: groups.size }, () => new Float64Array(width));
    this.products = byTrace ? this.centroids.map(() => new Float64Array(groups.size)) : [];
    this.u = new Float64Array(width);
    this.v = new Float64Array(width);
    this.along = new Float64Array(groups.size);
  }

  static async of(
    problem: Problem,
    groups: Groups,
    byTrace: boolean,
    progress: Progress,
  ): Promise<FriedmanRubin> {
    const criterion = new FriedmanRubin(problem, groups, byTrace);
    await criterion.refactor(progress);
    return criterion;
  }

  bestGroup(row: number): number {
    const { groups, centroids, u, along } = this;
    const own = groups.labels[row];
    const rest = groups.massBeside(row);
    if (rest === 0) return own;
    const weight = groups.massOf(row);
    const alpha = weight * (groups.mass(own) / rest);
    groups.gap(row, own, u);
    this.factor.whiten(u);
    const uu = dot(u, u);
    if (this.byTrace)
      for (let group = 0; group < groups.size; group++) along[group] = dot(u, centroids[group]);
    // The share of det W that is left once the row is out.
    const left = Math.max(0, 1 - alpha * uu);
    const from = centroids[own];
    let best = own;
    let least = this.byTrace ? -1 - this.trace : 1;
    for (let group = 0; group < groups.size; group++) {
      if (group === own) continue;
      const to = centroids[group];
      let uv = 0;
      let vv = 0;
      for (let c = 0; c < u.length; c++) {
        const v = u[c] + (from[c] - to[c]);
        uv += u[c] * v;
        vv += v * v;
      }
      const beta = weight * (groups.mass(group) / (groups.mass(group) + weight));
      const ratio = left * (1 + beta * vv) + alpha * beta * uv * uv;
      let value = ratio;
      if (this.byTrace) {
        // Woodbury's identity for tr(W⁻¹T), where T = W + B is the same for every partition.
        const [uBu, uBv, vBv] = this.between(own, group);
        const gain =
          alpha * (1 + beta * vv) * (uu + uBu) -
          2 * alpha * beta * uv * (uv + uBv) -
          beta * left * (vv + vBv);
        value = ratio > 0 ? -1 - this.trace - gain / ratio : -Number.MAX_VALUE;
      }
      if (clearlyUnder(value, least)) [best, least] = [group, value];
    }
    return best;
  }

  async move(row: number, to: number, progress: Progress): Promise<void> {
    const { groups, factor, u, v } = this;
    const own = groups.labels[row];
    const weight = groups.massOf(row);
    if (groups.mass(to) > 0) {
      groups.gap(row, to, v);
      factor.add(v, weight * (groups.mass(to) / (groups.mass(to) + weight)));
    }
    groups.gap(row, own, u);
    const sound = factor.remove(u, weight * (groups.mass(own) / groups.massBeside(row)));
    groups.move(row, to);
    if (sound) this.placeCentroids();
    else await this.refactor(progress);
  }

  score(): number {
    return this.byTrace ? -this.trace : exp(this.factor.logDeterminant(1) / this.factor.width);
  }

  report(): Report {
    if (this.byTrace) return { objective: this.trace };
    const { factor, problem } = this;
    const logDeterminant =
      factor.logDeterminant(this.groups.scale) +
      factor.width * log(problem.unit) +
      logFormDeterminant(problem);
    return { objective: exp(logDeterminant), logDeterminant };
  }

  /** u'Bu, u'Bv and v'Bv for a move from a to b. */
  private between(a: number, b: number): [number, number, number] {
    const { groups, along } = this;
    const from = this.products[a];
    const to = this.products[b];
    let uBu = 0;
    let uBv = 0;
    let vBv = 0;
    for (let group = 0; group < along.length; group++) {
      const mass = groups.mass(group);
      const alongV = along[group] + (from[group] - to[group]);
      uBu += mass * along[group] * along[group];
      uBv += mass * along[group] * alongV;
      vBv += mass * alongV * alongV;
    }
    return [uBu, uBv, vBv];
  }

  private async refactor(progress: Progress): Promise<void> {
    const { groups } = this;
    this.factor = await Factor.within(groups, this.u.length, progress);
    this.factor.checkRegular();
    for (let row = 0, most = 0; row < groups.labels.length; row++) {
      const mass = groups.massOf(row) && groups.mass(groups.labels[row]);
      if (mass > most) [this.origin, most] = [row, mass];
    }
    this.placeCentroids();
  }

  private placeCentroids(): void {
    const { groups, centroids, products } = this;
    const sum = this.v.fill(0);
    let total = 0;
    for (const [group, centroid] of centroids.entries()) {
      const mass = groups.mass(group);
      if (mass === 0) continue;
      groups.gap(this.origin, group, centroid);
      this.factor.whiten(centroid);
      for (let c = 0; c < sum.length; c++) sum[c] += mass * centroid[c];
      total += mass;
    }
    this.trace = 0;
    for (const [group, centroid] of centroids.entries()) {
      const mass = groups.mass(group);
      for (let c = 0; c < sum.length; c++) centroid[c] = mass && sum[c] / total - centroid[c];
      this.trace += mass * dot(centroid, centroid);
    }
    for (let a = 0; a < products.length; a++) {
      for (let b = 0; b <= a; b++) products[a][b] = products[b][a] = dot(centroids[a], centroids[b]);
    }
  }
}
