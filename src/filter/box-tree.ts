import { ABSENT, LANES, MIXED, padded } from '../backend.ts';
import type { Pace } from '../call/pace.ts';
import type { Matrix } from '../space/points.ts';
import { identity } from '../structures/arrays.ts';
import { createRandom } from '../structures/random.ts';

/** The corners of an empty box: inside out, beyond every point, and finite in float32. */
const EMPTY = 2 ** 60;
const AXIS_SAMPLE = 32;

/**
 * A k-d tree stored as a heap: node 1 is the root, node i has children 2i and 2i + 1, and node
 * `leaves + t` holds the t-th run of `LANES` points.
 */
export interface BoxTree {
  leaves: number;
  /** The points, moved into tree order, and where each came from. */
  points: Matrix;
  order: Int32Array;
  /** For each node: its lower corner, its upper corner, and the axis that parts its children. */
  boxes: Float64Array;
}

function widestAxis({ width, values }: Matrix, start: number, end: number): number {
  const step = Math.ceil((end - start) / AXIS_SAMPLE) * width;
  let axis = 0;
  let widest = 0;
  for (let c = 0; c < width; c++) {
    let low = Infinity;
    let high = -Infinity;
    for (let at = start * width + c; at < end * width; at += step) {
      if (values[at] < low) low = values[at];
      if (values[at] > high) high = values[at];
    }
    if (high - low > widest) {
      widest = high - low;
      axis = c;
    }
  }
  return axis;
}

/** Quickselect: afterwards no point before `middle` lies above a point from it on, along `axis`. */
function partition(tree: BoxTree, axis: number, range: [number, number, number], random: () => number): void {
  const { order } = tree;
  const { width, values } = tree.points;
  let [left, middle, right] = range;
  while (left < right) {
    // The median of three, one from each third, with a random offset so that no order of rows is the worst.
    const third = Math.floor((right - left + 1) / 3);
    const first = (left + Math.floor(random() * third)) * width + axis;
    const [a, b, c] = [values[first], values[first + third * width], values[first + 2 * third * width]];
    const pivot = Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    let i = left;
    let j = right;
    while (i <= j) {
      while (values[i * width + axis] < pivot) i++;
      while (values[j * width + axis] > pivot) j--;
      if (i > j) break;
      for (let c = 0; c < width; c++) {
        const value = values[i * width + c];
        values[i * width + c] = values[j * width + c];
        values[j * width + c] = value;
      }
      const source = order[i];
      order[i++] = order[j];
      order[j--] = source;
    }
    if (j < middle) left = i;
    if (middle < i) right = j;
  }
}

function fitBoxes({ leaves, points: { size, width, values }, boxes }: BoxTree): void {
  const stride = 2 * width + 1;
  for (let node = 2 * leaves - 1; node >= 1; node--) {
    for (let c = 0; c < width; c++) {
      let low = EMPTY;
      let high = -EMPTY;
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

/** Builds the tree, reordering `points` in place. */
export async function buildBoxTree(points: Matrix, pace: Pace): Promise<BoxTree> {
  const { size, width } = points;
  const leaves = 2 ** Math.ceil(Math.log2(padded(size) / LANES));
  const stride = 2 * width + 1;
  const tree = { leaves, points, order: identity(size), boxes: new Float64Array(2 * leaves * stride) };
  const random = createRandom(0);
  for (let first = 1, span = leaves * LANES; first < leaves; first *= 2, span /= 2) {
    for (let start = 0, node = first; start + span / 2 < size; start += span, node++) {
      const end = Math.min(size, start + span);
      const axis = widestAxis(points, start, end);
      tree.boxes[node * stride + 2 * width] = axis;
      partition(tree, axis, [start, start + span / 2, end - 1], random);
    }
    await pace.step();
  }
  fitBoxes(tree);
  return tree;
}

/** One value a point, padded with `blank`, followed by one a node: the `merge` of those below it. */
export function summarize<T extends Int32Array | Float32Array>(
  values: T,
  leaves: number,
  blank: number,
  merge: (a: number, b: number) => number,
): T {
  const nodes = padded(values.length);
  const all = new (values.constructor as new (length: number) => T)(nodes + 2 * leaves);
  all.fill(blank, values.length).set(values);
  if (leaves === 0) return all;
  for (let start = 0; start < nodes; start += LANES) {
    let merged = all[start];
    for (let p = start + 1; p < start + LANES; p++) merged = merge(merged, all[p]);
    all[nodes + leaves + start / LANES] = merged;
  }
  for (let node = leaves - 1; node >= 1; node--) {
    all[nodes + node] = merge(all[nodes + 2 * node], all[nodes + 2 * node + 1]);
  }
  return all;
}

export function commonGroup(a: number, b: number): number {
  if (a === b || b === ABSENT) return a;
  return a === ABSENT ? b : MIXED;
}
