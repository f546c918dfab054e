import { invalid, show } from '../base/errors.ts';
import type { Metric, Origin, Points } from '../base/types.ts';
import { groupsOf, indexOfLeast } from './labels.ts';
import { type Measure, measureOf } from './metrics.ts';
import { metricOf, readRows } from './rows.ts';

export interface SampleOptions {
  metric?: Metric;
  weights?: ArrayLike<number>;
}

/** Prepared rows with their weights, under a metric. */
export class Sample {
  readonly metric: Metric;
  readonly measure: Measure;
  readonly rows: number[][];
  readonly weights: number[];

  constructor(points: Points, { metric, weights }: SampleOptions) {
    this.metric = metricOf(points, metric) ?? 'euclidean';
    this.measure = measureOf(this.metric);
    this.rows = readRows(points).map(this.measure.prepare);
    this.weights = weights ? Array.from(weights) : this.rows.map(() => 1);
    const valid = this.weights.every((weight) => weight >= 0 && weight < Infinity);
    if (!valid || this.weights.length !== this.rows.length || !this.weights.some((weight) => weight > 0)) {
      throw invalid('weights must be one finite number of at least 0 for each row, and not all 0');
    }
  }

  /** Other prepared rows, under the same metric. */
  with(rows: number[][], weights: number[]): Sample {
    return Object.assign(Object.create(Sample.prototype), this, { rows, weights });
  }

  origin(method: string): Origin {
    return { method, metric: this.metric };
  }

  /** The rows of a group that have positive weight. */
  members(labels: number[], group: number): number[] {
    const rows: number[] = [];
    for (let row = 0; row < labels.length; row++) {
      if (labels[row] === group && this.weights[row] > 0) rows.push(row);
    }
    return rows;
  }

  /** Each row's nearest centre. */
  assign(centers: number[][]): number[] {
    return this.rows.map((row) => indexOfLeast(centers.map((center) => this.measure.square(row, center))));
  }

  /**
   * The weighted mean of `members`, summed as offsets from the first to keep precision far from zero. Opposite rows on
   * a sphere have no mean, and give the row `fallback`.
   */
  centroid(members: number[], fallback = members[0]): number[] {
    const { measure, rows, weights } = this;
    const vectors = members.map((row) => measure.toVector(rows[row]));
    const mass = members.reduce((sum, row) => sum + weights[row], 0);
    const shifts = vectors[0].map(
      (first, c) => members.reduce((sum, row, i) => sum + weights[row] * (vectors[i][c] - first), 0) / mass,
    );
    if (shifts.every((shift) => shift === 0)) return rows[members[0]];
    return measure.toRow(vectors[0].map((first, c) => first + shifts[c])) ?? rows[fallback];
  }
}

/** A sample for a method that refuses the spherical metrics. */
export function flatSample(points: Points, options: SampleOptions): Sample {
  const metric = metricOf(points, options.metric);
  if (typeof metric === 'string' && metric !== 'euclidean')
    throw invalid(`the metric ${show(metric)} is not taken`);
  return new Sample(points, options);
}

/** Σ w·of(row) over `members`; without `of`, their weight. */
export function weighted(sample: Sample, members: number[], of: (row: number[]) => number = () => 1): number {
  return members.reduce((sum, row) => sum + sample.weights[row] * of(sample.rows[row]), 0);
}

/** The members of each cluster that has weight, by rising label. */
export function partsOf(sample: Sample, labels: number[]): number[][] {
  return groupsOf(labels, 'rising')
    .map((group) => sample.members(labels, group))
    .filter((members) => members.length > 0);
}

/** Σ w·d²(x, centroid of x's cluster). */
export function scatterOf(sample: Sample, labels: number[]): number {
  return partsOf(sample, labels).reduce((sum, members) => {
    const center = sample.centroid(members);
    return sum + weighted(sample, members, (row) => sample.measure.square(row, center));
  }, 0);
}
