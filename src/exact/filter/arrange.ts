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

/** Beyond every placed point, and finite in float32 when squared. */
const EMPTY = 2 ** 60;

/** Boxes for kernels, which may assume that there is no infinity. */
function finite(boxes: Float64Array): Float32Array {
  const rounded = new Float32Array(boxes);
  for (let at = 0; at < boxes.length; at++)
    if (Math.abs(boxes[at]) > EMPTY) rounded[at] = Math.sign(boxes[at]) * EMPTY;
  return rounded;
}

/** Whether boxes rule out enough to beat comparing all pairs. */
export function boxesHelp(size: number, dimensions: number, fold?: number): boolean {
  return !fold && dimensions <= Math.max(4, Math.log2(size) - 5);
}

/** Packs rows in the order that searches like best, with boxes where they help. */
export async function arrange(
  quantizer: Quantizer,
  vectors: Matrix,
  given: Int32Array,
  progress: Progress,
): Promise<Arranged> {
  const { fold } = quantizer.geometry;
  if (!boxesHelp(given.length, quantizer.dimensions, fold)) {
    // In a sorted file every next row could be a new nearest, and each costs a heap insertion. A matrix is read
    // fastest in order.
    const rows = fold === GIVEN ? given : shuffle(given.slice(), createRandom(0));
    return { rows, points: await quantizer.pack(vectors, progress, rows) };
  }
  const { order, boxes, points } = await buildBoxTree(
    await quantizer.placeAll(vectors, given, progress),
    progress,
  );
  // Rounding keeps order, so these boxes hold the rounded points exactly.
  return { rows: pick(given, order), points: await quantizer.pack(points, progress), boxes: finite(boxes) };
}
