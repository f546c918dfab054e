// MacQueen's passes over the rows.

import type { Totals } from '../../base/exact-sums.ts';
import type { Progress } from '../../base/progress.ts';
import type { Iterated } from '../../base/types.ts';
import type { Space } from '../../space/space.ts';
import type { Clusters } from '../kmeans/partition.ts';
import { blend, type Fitting } from './fitting.ts';

export interface Thresholds {
  mergeDistance: number;
  newClusterDistance: number;
}

interface Cluster {
  /** The exact sums of its rows, so that removing a row leaves no rounding error. */
  totals: Totals;
  center: Space;
  /** The mean and mass of the `init` centres in this cluster. They count only in the first pass. */
  given?: { row: Float64Array; mass: number };
  /** The cluster that it was merged into. */
  mergedInto?: Cluster;
}

/** Coordinates compared between two progress steps. */
const COORDINATES_PER_STEP = 2 ** 16;

/** MacQueen's clusters: each centre is the mean of the rows that it has taken so far. */
export class RunningCenters {
  private readonly fitting: Fitting;
  private readonly thresholds: Thresholds;
  private clusters: Cluster[] = [];
  /** Each row's cluster, which may have been merged since. `ownerOf` gives the current one. */
  private readonly owners: (Cluster | undefined)[];
  /** The clusters that have moved since they were last found to be at least `mergeDistance` from all others. */
  private readonly moved = new Set<Cluster>();

  constructor(fitting: Fitting, thresholds: Thresholds) {
    this.fitting = fitting;
    this.thresholds = thresholds;
    this.owners = new Array(fitting.space.size).fill(undefined);
  }

  startFromRows(rows: Int32Array): void {
    for (const row of rows) this.join(row, this.open(this.fitting.space.pick([row])));
  }

  startFromCenters(centers: Space, mass: number): void {
    for (let i = 0; i < centers.size; i++) {
      const center = centers.pick([i]);
      this.open(center).given = { row: center.toArray(), mass };
    }
  }

  /** Passes over the rows until one changes no cluster, then assigns every row once more. */
  async run(maxIterations: number, progress: Progress): Promise<Clusters & Iterated> {
    const { fitting } = this;
    let iterations = 0;
    let converged = false;
    // How many passes there will be is unknown; most runs take a dozen.
    const done = (passes: number): number => passes / (passes + 10);
    while (!converged && iterations < maxIterations) {
      converged = !(await this.pass(iterations === 0, progress.part(done(iterations), done(++iterations))));
      if (!fitting.keepsOrder) this.orderByFirstRow();
    }
    const centers = this.centers();
    const { labels } = await fitting.assign(centers, progress.part(done(iterations), 1));
    return { ...fitting.clusters(centers, labels), iterations, converged };
  }

  /**
   * One pass over the rows that have mass. The `first` pass skips the seed rows. Returns whether any cluster changed.
   */
  private async pass(first: boolean, progress: Progress): Promise<boolean> {
    const { space, means } = this.fitting;
    const before = this.partition();
    for (let row = 0, work = 0; row < space.size; row++) {
      if (means.masses?.[row] === 0 || (first && this.owners[row])) continue;
      this.visit(row);
      if (this.moved.size > 0) await this.mergeClose(progress);
      work += this.clusters.length * space.vectors.width;
      if (work < COORDINATES_PER_STEP) continue;
      work = 0;
      await progress.step(row / space.size);
    }
    for (const cluster of this.clusters.filter(({ given }) => given)) {
      cluster.given = undefined;
      this.recenter(cluster);
    }
    await this.mergeClose(progress);
    await progress.step(1);
    return this.partition().some((label, row) => label !== before[row]);
  }

  /** Sorts the clusters by first row, so that ties are broken as they will be in the result. */
  private orderByFirstRow(): void {
    const owners = this.owners.map((_, row) => this.ownerOf(row));
    this.clusters = [...new Set(owners)].filter((cluster) => cluster !== undefined);
  }

  private centers(): Space {
    const { space } = this.fitting;
    const values = new Float64Array(this.clusters.length * space.rows.width);
    for (const [i, { center }] of this.clusters.entries())
      values.set(center.rows.values, i * space.rows.width);
    return space.with(values);
  }

  /** Each row's cluster, named by its first row, or -1. */
  private partition(): Int32Array {
    const firsts = new Map<Cluster | undefined, number>([[undefined, -1]]);
    return Int32Array.from(this.owners, (_, row) => {
      const owner = this.ownerOf(row);
      if (!firsts.has(owner)) firsts.set(owner, row);
      return firsts.get(owner) as number;
    });
  }

  private ownerOf(row: number): Cluster | undefined {
    let owner = this.owners[row];
    while (owner?.mergedInto) owner = owner.mergedInto;
    this.owners[row] = owner;
    return owner;
  }

  /** Moves a row to its nearest cluster, or to a new one if every centre is too far. */
  private visit(row: number): void {
    const { space, quantizer, means } = this.fitting;
    let nearest = this.clusters[0];
    let least = Infinity;
    for (const cluster of this.clusters) {
      const square = quantizer.square(space, row, cluster.center, 0);
      if (square < least) [nearest, least] = [cluster, square];
    }
    if (space.length(row, 0, nearest.center) > this.thresholds.newClusterDistance) {
      nearest = this.open(space.pick([row]));
    }
    const owner = this.ownerOf(row);
    if (nearest === owner) return;
    this.join(row, nearest);
    if (!owner) return;
    means.add(owner.totals, row, 0, -1);
    this.recenter(owner);
  }

  private open(center: Space): Cluster {
    const cluster = { totals: this.fitting.means.empty(1), center };
    this.clusters.push(cluster);
    this.moved.add(cluster);
    return cluster;
  }

  private join(row: number, cluster: Cluster): void {
    this.owners[row] = cluster;
    this.fitting.means.add(cluster.totals, row, 0);
    this.recenter(cluster);
  }

  /** Moves a centre to its mean, or drops it if it holds nothing. */
  private recenter(cluster: Cluster): void {
    const { means, space } = this.fitting;
    const { totals, given } = cluster;
    const mean = totals.counts[0] > 0 ? means.mean(totals, 0) : undefined;
    const row =
      mean && given ? blend(mean, means.mass(totals, 0), given.row, given.mass) : (mean ?? given?.row);
    if (row) {
      cluster.center = space.with(row);
      this.moved.add(cluster);
    } else this.drop(cluster);
  }

  private drop(cluster: Cluster): void {
    this.clusters.splice(this.clusters.indexOf(cluster), 1);
    this.moved.delete(cluster);
  }

  /** Merges the closest two centres for as long as they are under `mergeDistance` apart. */
  private async mergeClose(progress: Progress): Promise<void> {
    const { clusters, moved } = this;
    const { mergeDistance } = this.thresholds;
    if (mergeDistance === 0) moved.clear();
    while (moved.size > 0) {
      let [least, low, high] = [mergeDistance, -1, -1];
      for (const cluster of moved) {
        const i = clusters.indexOf(cluster);
        let clear = true;
        for (let j = 0; j < clusters.length; j++) {
          const length = j === i ? Infinity : cluster.center.length(0, 0, clusters[j].center);
          if (length >= mergeDistance) continue;
          clear = false;
          const [a, b] = i < j ? [i, j] : [j, i];
          if ((length - least || a - low || b - high) < 0) [least, low, high] = [length, a, b];
        }
        if (clear) moved.delete(cluster);
        if (moved.size > 2 && progress.due) await progress.step();
      }
      if (low >= 0) this.merge(clusters[low], clusters[high]);
    }
  }

  private merge(kept: Cluster, gone: Cluster): void {
    const { sums, counts } = kept.totals;
    for (let at = 0; at < sums.length; at++) sums[at] += gone.totals.sums[at];
    counts[0] += gone.totals.counts[0];
    const [a, b] = [kept.given, gone.given];
    kept.given = a && b ? { row: blend(a.row, a.mass, b.row, b.mass), mass: a.mass + b.mass } : (a ?? b);
    gone.mergedInto = kept;
    this.drop(gone);
    this.recenter(kept);
  }
}
