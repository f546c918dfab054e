import { boxesHelp } from '../../filter/arrange.ts';
import { Frame } from '../../filter/frame.ts';
import { Neighbors } from '../../filter/neighbors.ts';
import { part, type Run } from '../../run.ts';
import { kNearest } from '../../settle/k-nearest.ts';
import { inRange, unitScale } from '../../space/euclidean.ts';
import type { Geometry } from '../../space/geometry.ts';
import type { Matrix } from '../../space/points.ts';
import type { Space } from '../../space/space.ts';
import { identity, where } from '../../structures/arrays.ts';
import { Shortlist } from '../../structures/shortlist.ts';
import { Candidates, type Linkage } from './candidates.ts';
import type { Forest } from './forest.ts';

/** Candidates listed for each cluster. Where all pairs are compared, a longer list spares searches. */
const [LISTED_WITH_BOXES, LISTED] = [6, 14];
/** Up to this many searches cost the host less than packing the centroids again would. */
const ON_HOST = 8;

/**
 * Ward's distance, sqrt(2·wa·wb/(wa + wb))·|ca - cb|. A cluster is held as its root's vector and the sum of
 * offsets from it, which keeps the digits of a tight cluster far from zero, and ties on integers exact.
 */
class Ward implements Linkage {
  /** The centroids in the frame, by root. */
  readonly centroids: Matrix;
  private readonly forest: Forest;
  private readonly frame: Frame;
  private readonly vectors: Matrix;
  private readonly transform: Geometry['transform'];
  private readonly shrink: number;
  private readonly offsets: Float64Array;
  private readonly gap: Float64Array;
  private readonly point: Float64Array;

  constructor({ vectors, geometry }: Space, frame: Frame, forest: Forest) {
    this.forest = forest;
    this.frame = frame;
    this.vectors = vectors;
    this.transform = geometry.transform;
    this.shrink = frame.unscale(1) / (geometry.transform?.scale ?? 1) > 1e250 ? 2 ** -60 : 1;
    this.centroids = frame.placeAll(vectors, identity(vectors.size));
    this.offsets = new Float64Array(vectors.values.length);
    this.gap = new Float64Array(vectors.width);
    this.point = new Float64Array(vectors.width);
  }

  between(a: number, b: number): number {
    const { offsets, gap, shrink, transform } = this;
    const { values, width } = this.vectors;
    const wa = this.forest.weights[a];
    const wb = this.forest.weights[b];
    let squares = 0;
    for (let c = 0, p = a * width, q = b * width; c < width; c++, p++, q++) {
      const x = wa * wb * (values[p] * shrink - values[q] * shrink) + (wb * offsets[p] - wa * offsets[q]);
      gap[c] = x;
      squares += x * x;
    }
    let scale = 1;
    if (transform || !inRange(squares)) {
      transform?.apply(gap);
      scale = unitScale(gap.reduce((largest, x) => Math.max(largest, Math.abs(x)), 0));
      squares = gap.reduce((sum, x) => sum + (x * scale) ** 2, 0);
    }
    return (Math.sqrt((2 * squares) / (wa * wb * (wa + wb))) / scale / shrink) * (transform?.scale ?? 1);
  }

  /** Lance and Williams' update is monotone in the third cluster's weight, so it is least at 1 or at infinity. */
  mergedBound(a: number, aBound: number, b: number, bBound: number, height: number): number {
    const unit = Math.max(aBound, bBound);
    if (unit === Infinity || unit === 0) return unit;
    const [x, y, h] = [(aBound / unit) ** 2, (bBound / unit) ** 2, (height / unit) ** 2];
    const wa = this.forest.weights[a];
    const wb = this.forest.weights[b];
    return (
      unit * Math.sqrt(Math.max(0, Math.min(((wa + 1) * x + (wb + 1) * y - h) / (wa + wb + 1), x + y - h)))
    );
  }

  merging(a: number, b: number): void {
    const { offsets, gap, point, shrink, frame, transform } = this;
    const { values, width } = this.vectors;
    const wb = this.forest.weights[b];
    const weight = this.forest.weights[a] + wb;
    const scale = (transform?.scale ?? 1) / frame.unscale(1) / shrink;
    for (let c = 0, p = a * width, q = b * width; c < width; c++, p++, q++) {
      offsets[p] += offsets[q] + wb * (values[q] * shrink - values[p] * shrink);
      gap[c] = (offsets[p] / weight) * scale;
    }
    transform?.apply(gap);
    frame.place(this.vectors, a, point);
    for (let c = 0; c < width; c++) this.centroids.values[a * width + c] = point[c] + gap[c];
  }
}

function searchOnHost(ward: Ward, roots: Int32Array, open: Int32Array, candidates: Candidates): void {
  const list = new Shortlist(candidates.width);
  for (const root of open) {
    list.size = 0;
    for (let i = 0; i < roots.length; i++)
      if (roots[i] !== root) list.offer(roots[i], ward.between(root, roots[i]));
    candidates.set(root, list);
  }
}

/** Merges the forest into one tree by Ward's linkage. Each round searches for the open clusters alone. */
export async function mergeByWard(space: Space, forest: Forest, run: Run): Promise<void> {
  const frame = new Frame(space);
  const ward = new Ward(space, frame, forest);
  const candidates = new Candidates(
    forest,
    ward,
    boxesHelp(space.size, frame.dimensions) ? LISTED_WITH_BOXES : LISTED,
  );
  const yardstick = {
    measure: (a: number, b: number) => ward.between(a, b),
    // A placed centroid is rounded at its root's magnitude, not its own.
    toChord: (height: number) => (height / frame.unscale(1)) * (1 + 1e-9),
  };
  const progress = (): number => 1 - 0.6 * (forest.live / forest.size);
  for (let stage = part(run, 0, progress()), stuck = false; forest.live > 1; ) {
    const roots = forest.roots();
    // Rounding can leave stale neighbours in a ring with no mutual pair; searching for all ends that.
    const isOpen = (root: number): boolean => stuck || candidates.isOpen(root);
    const open = roots.filter(isOpen);
    if (open.length <= ON_HOST) searchOnHost(ward, roots, open, candidates);
    else {
      const index = await Neighbors.inFrame(frame, ward.centroids, roots, stage);
      const { rows } = index;
      const traits = new Float32Array(rows.length);
      for (let p = 0; p < rows.length; p++) traits[p] = 0.5 / forest.weights[rows[p]];
      const tags = { groups: identity(rows.length), traits, ward: true };
      const positions = where(rows.length, (p) => isOpen(rows[p]));
      await kNearest(index, positions, candidates.width, tags, yardstick, stage, (root, list) =>
        candidates.set(root, list),
      );
      index.release();
    }
    stage = part(run, progress(), progress());
    await candidates.merge(stage.pace);
    stuck = open.length === 0 && forest.live === roots.length;
    await stage.pace.step();
  }
}
