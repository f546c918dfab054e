/** A range as its middle and half its length, which stay finite where a full length would overflow. */
interface Extent {
  middle: number;
  half: number;
}

/** The part of the plane to show. */
export type View = [x: Extent, y: Extent];

const MARGIN = 28;
/** The share of the points, at each end of an axis, that may count as far. */
const FAR_SHARE = 0.015;
/** Far points are worth leaving out only when the rest then grow by this factor. */
const LEAST_GAIN = 2;
/** Room around the bulk, for the points at its fringe that are not far at all. */
const FRINGE = 1.125;

function extent(sorted: Float64Array, skip: number): Extent {
  const low = sorted[skip];
  const high = sorted[sorted.length - 1 - skip];
  return { middle: low / 2 + high / 2, half: (high / 2 - low / 2) * (skip > 0 ? FRINGE : 1) };
}

function reach([x, y]: View): number {
  return Math.max(x.half, y.half);
}

/** The view of all points, and one of their bulk if a few far ones would shrink it to a speck. */
export function viewsOf(positions: Float64Array): { whole: View; bulk?: View } {
  const rows = positions.length / 2;
  const [xs, ys] = [0, 1].map((axis) =>
    new Float64Array(rows).map((_, row) => positions[2 * row + axis]).sort(),
  );
  const skip = Math.floor(FAR_SHARE * rows);
  const whole: View = [extent(xs, 0), extent(ys, 0)];
  const bulk: View = [extent(xs, skip), extent(ys, skip)];
  return reach(bulk) > 0 && reach(whole) > LEAST_GAIN * reach(bulk) ? { whole, bulk } : { whole };
}

/** The finest scale at which the view fits. Both axes share it, so that lengths are true. */
export function unitsPerPixel([x, y]: View, width: number, height: number): number {
  return Math.max(x.half / (width / 2 - MARGIN), y.half / (height / 2 - MARGIN)) || 1;
}

/** Returns a map to pixels that centres the view. */
export function framing(view: View, width: number, height: number): (points: Float64Array) => Float64Array {
  const [x, y] = view;
  const scale = unitsPerPixel(view, width, height);
  return (points) =>
    points.map((value, at) =>
      at % 2 === 0 ? width / 2 + (value - x.middle) / scale : height / 2 - (value - y.middle) / scale,
    );
}
