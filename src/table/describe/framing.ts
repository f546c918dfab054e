/** A range as its middle and half its length, which stay finite where a full length would overflow. */
interface Extent {
  middle: number;
  half: number;
}

/** The part of the plane to show. */
export type View = [x: Extent, y: Extent];

const MARGIN = 28;
/** The share of the points, at each end of an axis, that may be left out of the view as outliers. */
const OUTLIER_SHARE = 0.015;
/** Outliers are left out only if that magnifies the rest by more than this factor. */
const MIN_MAGNIFICATION = 2;
/** The trimmed range is widened by this factor, to take back trimmed points that lie just outside it. */
const TRIMMED_WIDENING = 1.125;

function extent(sorted: Float64Array, skip: number): Extent {
  const low = sorted[skip];
  const high = sorted[sorted.length - 1 - skip];
  return { middle: low / 2 + high / 2, half: (high / 2 - low / 2) * (skip > 0 ? TRIMMED_WIDENING : 1) };
}

function reach([x, y]: View): number {
  return Math.max(x.half, y.half);
}

/** The view of all points, and a second view without outliers if those would make the rest too small to see. */
export function viewsOf(positions: Float64Array): { whole: View; bulk?: View } {
  const rows = positions.length / 2;
  const [xs, ys] = [0, 1].map((axis) =>
    new Float64Array(rows).map((_, row) => positions[2 * row + axis]).sort(),
  );
  const skip = Math.floor(OUTLIER_SHARE * rows);
  const whole: View = [extent(xs, 0), extent(ys, 0)];
  const bulk: View = [extent(xs, skip), extent(ys, skip)];
  return reach(bulk) > 0 && reach(whole) > MIN_MAGNIFICATION * reach(bulk) ? { whole, bulk } : { whole };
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
