import { AS_BEFORE, type CentroidLinks, OPEN } from '../backend.ts';
import type { Pace } from '../call/pace.ts';
import type { Frame } from '../filter/frame.ts';
import { centroidLinks } from '../operations.ts';
import type { Run } from '../run.ts';
import type { Matrix } from '../space/points.ts';

/** A lead of this share outlasts any rounding of the heights, in whatever order clusters merge. */
const CLEAR = 1e-9;

/** Each cluster's nearest under Ward's distance, from lists that stay on the backend. */
export class NearestCentroids {
  /** By root: its nearest, or `OPEN` if its list cannot prove one. */
  readonly nearest: Int32Array;
  private readonly links: CentroidLinks;
  private readonly frame: Frame;
  private readonly centroids: Matrix;

  private constructor(links: CentroidLinks, frame: Frame, centroids: Matrix) {
    this.links = links;
    this.frame = frame;
    this.centroids = centroids;
    this.nearest = new Int32Array(centroids.size).fill(OPEN);
  }

  /** Nothing, if the backend keeps no such lists. `centroids` are placed, by root, and the caller keeps them current. */
  static of(frame: Frame, centroids: Matrix, weights: Float64Array, run: Run): NearestCentroids | undefined {
    const { dimensions, relative, perNorm, floor } = frame;
    const values = (): Float32Array => new Float32Array(centroids.values);
    const links = centroidLinks(run.backend, { values, weights, dimensions, relative, perNorm, floor });
    return links && new NearestCentroids(links, frame, centroids);
  }

  /** Makes new lists for those of the live `roots` that are open. */
  search(roots: Int32Array, pace: Pace): Promise<void> {
    const open: number[] = [];
    for (let p = 0; p < roots.length; p++) if (this.nearest[roots[p]] === OPEN) open.push(p);
    return this.links.search(roots, Int32Array.from(open), pace);
  }

  /** Renews `nearest`, settling close calls by `between`. False if one is too close even for that. */
  async renew(roots: Int32Array, between: (a: number, b: number) => number): Promise<boolean> {
    const { nearest } = this;
    const found = await this.links.nearest(roots);
    for (let p = 0; p < roots.length; p++)
      if (found.nearest[p] !== AS_BEFORE) nearest[roots[p]] = found.nearest[p];
    for (let at = 0; at < found.rivals.length; at += 2) {
      const [root, rival] = [found.rivals[at], found.rivals[at + 1]];
      const [held, other] = [between(root, nearest[root]), between(root, rival)];
      if (!(Math.abs(held - other) > (CLEAR + this.frame.fine) * held)) return false;
      if (other < held) nearest[root] = rival;
    }
    return true;
  }

  /** Follows merges that the caller has made: pairs of roots, the lower first, at these heights. */
  follow(pairs: Int32Array, heights: number[]): void {
    const { width, values } = this.centroids;
    const merged = new Float32Array(heights.length * (width + 1));
    const unit = this.frame.unscale(1);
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
