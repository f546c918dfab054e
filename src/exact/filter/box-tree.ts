// Bentley's k-d tree, with a bounding box for each node, so that a search can skip the nodes that are too far.

import { LANES, padded } from '../../backend/contract.ts';
import { identity, pick } from '../../base/arrays.ts';
import type { Progress } from '../../base/progress.ts';
import { createRandom } from '../../base/random.ts';
import { select } from '../../base/select.ts';
import type { Matrix } from '../../space/points.ts';

/** Points sampled to choose a node's split axis. */
const AXIS_SAMPLE = 16;

/**
 * A k-d tree stored as a heap: node 1 is the root, node i has children 2i and 2i + 1, and node
 * `leaves + t` holds the t-th stripe of `LANES` points.
 */
export interface BoxTree {
  leaves: number;
  /** The points in tree order, and the original index of each. */
  points: Matrix;
  order: Int32Array;
  /** Per node: its lower corner, its upper corner and its split axis. An empty box has lower > upper. */
  boxes: Float64Array;
}

function widestAxis({ width, values }: Matrix, order: Int32Array, start: number, end: number): number {
  const step = Math.ceil((end - start) / AXIS_SAMPLE);
  let axis = 0;
  let widest = 0;
  for (let c = 0; c < width; c++) {
    let low = Infinity;
    let high = -Infinity;
    for (let p = start; p < end; p += step) {
      const value = values[order[p] * width + c];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    if (high - low > widest) {
      widest = high - low;
      axis = c;
    }
  }
  return axis;
}

function gatherKeys(
  { width, values }: Matrix,
  order: Int32Array,
  start: number,
  end: number,
  axis: number,
  keys: Float64Array,
): void {
  for (let p = start; p < end; p++) keys[p] = values[order[p] * width + axis];
}

function fitBoxes({ leaves, points: { size, width, values }, boxes }: BoxTree): void {
  const stride = 2 * width + 1;
  for (let node = 2 * leaves - 1; node >= 1; node--) {
    for (let c = 0; c < width; c++) {
      let low = Infinity;
      let high = -Infinity;
      if (node < leaves) {
        const child = 2 * node * stride + c;
        low = Math.min(boxes[child], boxes[child + stride]);
        high = Math.max(boxes[child + width], boxes[child + stride + width]);
      } else {
        for (let p = (node - leaves) * LANES, end = Math.min(size, p + LANES); p < end; p++) {
          const value = values[p * width + c];
          if (value < low) low = value;
          if (value > high) high = value;
        }
      }
      boxes[node * stride + c] = low;
      boxes[node * stride + width + c] = high;
    }
  }
}

export async function buildBoxTree(given: Matrix, progress: Progress): Promise<BoxTree> {
  const { size, width, values } = given;
  const leaves = 2 ** Math.ceil(Math.log2(padded(size) / LANES));
  const stride = 2 * width + 1;
  const boxes = new Float64Array(2 * leaves * stride);
  const order = identity(size);
  const keys = new Float64Array(size);
  const random = createRandom(0);
  for (let first = 1, span = leaves * LANES; first < leaves; first *= 2, span >>= 1) {
    for (let start = 0, node = first; start + (span >> 1) < size; start += span, node++) {
      const end = Math.min(size, start + span);
      const axis = widestAxis(given, order, start, end);
      boxes[node * stride + 2 * width] = axis;
      gatherKeys(given, order, start, end, axis, keys);
      select(keys, order, start, start + (span >> 1), end, random);
      if (node % 64 === 0 || span > 1024) await progress.step();
    }
  }
  const tree = { leaves, order, boxes, points: { ...given, values: pick(values, order, width) } };
  await progress.step();
  fitBoxes(tree);
  return tree;
}
