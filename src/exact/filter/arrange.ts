import type { Bounded, Targets } from '../../backend/contract.ts';
import { pick } from '../../base/arrays.ts';
import type { Progress } from '../../base/progress.ts';
import { createRandom, shuffle } from '../../base/random.ts';
import { GIVEN } from '../../space/any-space.ts';
import type { Matrix } from '../../space/points.ts';
import { buildBoxTree } from './box-tree.ts';
import type { Quantizer } from './quantizer.ts';

export interface Arranged extends Targets {
  points: Bounded;
  /** The row at each position. */
  rows: Int32Array;
}

/** Stands for infinity in an empty box: beyond every placed point, yet finite in float32 when squared. */
const EMPTY_BOUND = 2 ** 60;

/** Rounds boxes to float32 and replaces infinite bounds, as kernels may assume that there is no infinity. */
function finite(boxes: Float64Array): Float32Array {
  const rounded = new Float32Array(boxes);
  for (let at = 0; at < boxes.length; at++)
    if (Math.abs(boxes[at]) > EMPTY_BOUND) rounded[at] = Math.sign(boxes[at]) * EMPTY_BOUND;
  return rounded;
}

/** Whether a k-d tree prunes enough to be faster than comparing all pairs. */
export function boxesHelp(size: number, dimensions: number, fold?: number): boolean {
  return !fold && dimensions <= Math.max(4, Math.log2(size) - 5);
}

/** Packs rows for searching: in k-d tree order with bounding boxes where a tree helps, otherwise shuffled. */
export async function arrange(
  quantizer: Quantizer,
  vectors: Matrix,
  given: Int32Array,
  progress: Progress,
): Promise<Arranged> {
  const { fold } = quantizer.geometry;
  if (!boxesHelp(given.length, quantizer.dimensions, fold)) {
    // Shuffled, because in sorted data each row could be a new nearest and cost a heap insertion. A caller's matrix
    // is read fastest in its own order.
    const rows = fold === GIVEN ? given : shuffle(given.slice(), createRandom(0));
    return { rows, points: await quantizer.pack(vectors, progress, rows) };
  }
  const { order, boxes, points } = await buildBoxTree(
    await quantizer.placeAll(vectors, given, progress),
    progress,
  );
  // Rounding is monotonic, so the rounded boxes still contain the rounded points.
  return { rows: pick(given, order), points: await quantizer.pack(points, progress), boxes: finite(boxes) };
}
