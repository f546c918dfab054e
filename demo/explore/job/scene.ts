import type { View } from '../../../src/table/describe/framing.ts';
import { type Mark, markOf } from '../../../src/table/describe/marks.ts';
import type { Axis } from '../../../src/table/describe/projection.ts';

/** Where the points lie, whatever their clusters. Positions are row-major x, y. */
export interface Layout {
  /** The same for equal positions, so that a recut keeps the zoom. */
  key: string;
  positions: Float64Array;
  axes: [x: Axis, y: Axis];
  whole: View;
  /** Present if a few far points would shrink the rest to a speck. */
  bulk?: View;
}

/** Edge `e` joins `from[e]` and `to[e]` of `nodes`, which are the points unless given. `cuts` lists the removed edges. */
export interface Tree {
  from: Int32Array;
  to: Int32Array;
  cuts: number[];
  nodes?: Float64Array;
}

/** Everything on the canvas. */
export interface Scene extends Layout {
  labels: Int32Array;
  /** For each cluster, the label whose mark it takes. */
  marks?: Int32Array;
  /** Where each cluster's number stands, if there are more clusters than colours. */
  numbers?: Float64Array;
  tree?: Tree;
  centers?: Float64Array;
}

export function markIn({ marks }: Scene, label: number): Mark {
  return markOf(marks?.[label] ?? label);
}
