/** Everything on the canvas. Positions are row-major x, y in the units of the data. */
export interface Scene {
  positions: Float64Array;
  axes: [x: string, y: string];
  labels: Int32Array;
  /** Edge `e` joins rows `from[e]` and `to[e]`; `cuts` lists the removed edges. */
  tree?: { from: Int32Array; to: Int32Array; cuts: ArrayLike<number> };
  centers?: Float64Array;
}
