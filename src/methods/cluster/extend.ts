// Extends a candidate's labels from the surveyed rows to all rows, with its centres or mixture if it has them.

import type { Call } from '../../backend/call.ts';
import { pick, where } from '../../base/arrays.ts';
import { countSizes, groupsByFirstRow, labelCount, numberByFirstRow } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import type { Clustering } from '../../base/types.ts';
import { approximateNearest } from '../../exact/approximate/nearest.ts';
import { Quantizer } from '../../exact/filter/quantizer.ts';
import { NearestCenter } from '../../exact/settle/nearest-center.ts';
import { nearestRows } from '../../exact/settle/nearest-rows.ts';
import { hasMeans } from '../../space/any-space.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import type { Space } from '../../space/space.ts';
import type { Clusters } from '../kmeans/partition.ts';
import { numberClusters } from '../kmeans/partition.ts';
import type { MixtureModel } from '../mixture/mixture-model.ts';
import { likeliestOf } from '../mixture/mixture-model.ts';
import type { Candidate, MethodName } from './candidates.ts';
import { kmeansFrom } from './candidates.ts';
import { overlapsOf } from './scores.ts';
import type { Survey } from './survey.ts';

export interface Extended extends Omit<Clustering, 'backend'>, Partial<MixtureModel> {
  method: MethodName;
  /** Each row's probability of each component of a mixture, row-major. */
  memberships?: Float64Array;
  /** Set where `centers` only describe the clusters, and a new row takes the label of its nearest row. */
  byRows?: true;
}

export class Extender {
  private readonly space: Space;
  private readonly survey: Survey;
  private readonly call: Call;
  /** For each row, the index of its nearest surveyed row, whose label it takes. */
  private leaders?: Int32Array;
  /** All rows on the backend, shared by all candidates with centres. */
  private readonly nearest: NearestCenter;

  constructor(space: Space, survey: Survey, mostCenters: number, call: Call) {
    this.nearest = new NearestCenter(space, new Quantizer(space), mostCenters, call);
    this.space = space;
    this.survey = survey;
    this.call = call;
  }

  /**
   * Labels all rows by the candidate's centres or mixture where those apply, and otherwise by the nearest surveyed
   * row.
   */
  async extend({ method, labels, mixture }: Candidate): Promise<Extended> {
    if (method === 'kmeans' && hasMeans(this.space)) return { method, ...(await this.byCenters(labels)) };
    const mixed = mixture && this.survey.own ? await this.byMixture(mixture) : undefined;
    return { method, ...(mixed ?? (await this.byRows(labels))) };
  }

  release(): void {
    this.nearest.release();
  }

  /** Refits the centres in the caller's coordinates, on the surveyed rows alone so that outliers do not move them. */
  private async byCenters(labels: Int32Array): Promise<Clusters> {
    const { space, survey, call } = this;
    const rows = await space.gather(pick(survey.rows, survey.weighed), call);
    const start = { k: labelCount(labels), labels: pick(labels, survey.weighed) };
    const centers = space.with((await kmeansFrom(rows, start, 1, 0, call)).centers);
    return numberClusters(centers, (await this.nearest.assign(centers, call)).labels, false);
  }

  /** Returns undefined if a row is too far for float64, or if a component is no row's likeliest. */
  private async byMixture(given: MixtureModel): Promise<Omit<Extended, 'method'> | undefined> {
    const k = given.proportions.length;
    const order = groupsByFirstRow((await likeliestOf(given, this.space, this.call)).labels, k);
    if (order.length < k) return undefined;
    const [centers, proportions, covariances, factors] = [
      given.centers,
      given.proportions,
      given.covariances,
      given.factors,
    ].map((values) => pick(values, order, values.length / k));
    const mixture = { ...given, centers, proportions, covariances, factors };
    const { labels, memberships } = await likeliestOf(mixture, this.space, this.call);
    return memberships.some(Number.isNaN)
      ? undefined
      : { labels, sizes: countSizes(labels, k), memberships, ...mixture };
  }

  private async byRows(given: Int32Array): Promise<Omit<Extended, 'method'>> {
    const { space, survey, call } = this;
    const surveyed = await space.gather(survey.rows, call);
    this.leaders ??= await leadersOf(space, survey.rows, surveyed, call);
    const { first } = await findDuplicates(surveyed.rows, call);
    return numberByFirstRow(pick(byMajority(given, first), this.leaders), labelCount(given));
  }
}

/** Gives equal rows the label that most of them have, as dithering may have separated them. */
function byMajority(labels: Int32Array, first: Int32Array): Int32Array {
  const width = labelCount(labels);
  const [winners, votes] = [labels.slice(), new Int32Array(labels.length)];
  for (const [pair, count] of overlapsOf(first, labels)) {
    const row = Math.floor(pair / width);
    if (count > votes[row]) [winners[row], votes[row]] = [pair % width, count];
  }
  return pick(winners, first);
}

async function leadersOf(space: Space, rows: Int32Array, surveyed: Space, call: Call): Promise<Int32Array> {
  const leaders = new Int32Array(space.size).fill(-1);
  for (const [place, row] of rows.entries()) leaders[row] = place;
  const others = where(space.size, (row) => leaders[row] < 0);
  const nearest =
    (await approximateNearest(space, rows, others, call)) ??
    (await nearestRows(surveyed, await space.gather(others, call), call));
  for (let at = 0; at < others.length; at++) leaders[others[at]] = nearest[at];
  return leaders;
}

/** Gives a clustering that has no centres the means of its clusters, where the metric has any. */
export async function withCenters(space: Space, clustering: Extended, progress: Progress): Promise<Extended> {
  if (clustering.centers || !hasMeans(space)) return clustering;
  const { labels, sizes } = clustering;
  const { width, values } = space.vectors;
  const means = new Float64Array(sizes.length * width);
  await progress.each(space.size, width, (first, end) => {
    for (let row = first; row < end; row++) {
      const share = 1 / sizes[labels[row]];
      for (let c = 0, at = labels[row] * width; c < width; c++)
        means[at + c] += share * values[row * width + c];
    }
  });
  // Directions that cancel have no mean, so the cluster's first row is used.
  const centers = Array.from(sizes, (_, label) => [
    ...(space.geometry.centerRow(means.subarray(label * width, (label + 1) * width)) ??
      space.pick([labels.indexOf(label)]).toArray()),
  ]);
  return { ...clustering, centers: Float64Array.from(centers.flat()), byRows: true };
}
