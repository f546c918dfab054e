// Each cluster's nearest neighbour under Ward's distance, for the linkage whose candidate lists stay on a GPU.

import type { Call } from '../../backend/call.ts';
import { AS_BEFORE, type CentroidLinks, OPEN } from '../../backend/contract.ts';
import { centroidLinks } from '../../backend/operations.ts';
import type { Progress } from '../../base/progress.ts';
import type { Matrix } from '../../space/points.ts';
import type { Quantizer } from '../filter/quantizer.ts';

/** A cluster that is nearer by this relative margin stays the nearest under any rounding and any order of merges. */
const TIE_MARGIN = 1e-9;

/** Each cluster's nearest under Ward's distance, from lists that stay on the backend. */
export class NearestCentroids {
  /** Per cluster root: its nearest cluster, or `OPEN` if its list cannot prove one. */
  readonly nearest: Int32Array;
  private readonly links: CentroidLinks;
  private readonly quantizer: Quantizer;
  private readonly centroids: Matrix;

  private constructor(links: CentroidLinks, quantizer: Quantizer, centroids: Matrix) {
    this.links = links;
    this.quantizer = quantizer;
    this.centroids = centroids;
    this.nearest = new Int32Array(centroids.size).fill(OPEN);
  }

  /**
   * Returns undefined if the backend cannot keep the lists. `centroids` are placed by the quantizer and indexed by
   * root, and the caller keeps them current.
   */
  static of(
    quantizer: Quantizer,
    centroids: Matrix,
    weights: Float64Array,
    call: Call,
  ): NearestCentroids | undefined {
    const { dimensions, relative, perNorm, floor } = quantizer;
    const values = (): Float32Array => new Float32Array(centroids.values);
    const links = centroidLinks(call.backend, { values, weights, dimensions, relative, perNorm, floor });
    return links && new NearestCentroids(links, quantizer, centroids);
  }

  /** Makes new lists for those of the unmerged `roots` whose nearest is `OPEN`. */
  search(roots: Int32Array, progress: Progress): Promise<void> {
    const open: number[] = [];
    for (let p = 0; p < roots.length; p++) if (this.nearest[roots[p]] === OPEN) open.push(p);
    return this.links.search(roots, Int32Array.from(open), progress);
  }

  /** Updates `nearest`, settling close calls by the float64 distance `between`. Returns false if that ties too. */
  async renew(roots: Int32Array, between: (a: number, b: number) => number): Promise<boolean> {
    const { nearest } = this;
    const found = await this.links.nearest(roots);
    for (let p = 0; p < roots.length; p++)
      if (found.nearest[p] !== AS_BEFORE) nearest[roots[p]] = found.nearest[p];
    for (let at = 0; at < found.rivals.length; at += 2) {
      const [root, rival] = [found.rivals[at], found.rivals[at + 1]];
      const [held, other] = [between(root, nearest[root]), between(root, rival)];
      if (!(Math.abs(held - other) > (TIE_MARGIN + this.quantizer.fine) * held)) return false;
      if (other < held) nearest[root] = rival;
    }
    return true;
  }

  /** Tells the backend of the caller's merges: pairs of roots, the lower first, and their heights. */
  follow(pairs: Int32Array, heights: number[]): void {
    const { width, values } = this.centroids;
    const merged = new Float32Array(heights.length * (width + 1));
    const unit = this.quantizer.unscale(1);
    for (let i = 0, to = 0; i < heights.length; i++) {
      merged[to++] = heights[i] / unit;
      for (let from = pairs[2 * i] * width, end = from + width; from < end; from++)
        merged[to++] = values[from];
    }
    this.links.merge(pairs, merged);
  }

  release(): void {
    this.links.release();
  }
}
