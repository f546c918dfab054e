import type { ZoomTransform } from 'd3-zoom';
import { unitsPerPixel, type View } from '../../../src/table/describe/framing.ts';

/** What part of the plane a canvas of this size shows. All pixels are CSS pixels. */
export interface Camera {
  width: number;
  height: number;
  /** Row-major x, y to pixels. `into` is for a caller that draws many frames. */
  place(positions: Float64Array, into?: Float64Array): Float64Array;
  /** The positions at the canvas's edges: left to right, then bottom to top. */
  bounds: [x: [number, number], y: [number, number]];
}

/** The axes' titles lie inside the canvas, and would cover the outermost points. */
const TITLE_ROOM = 24;

export function cameraOf(view: View, width: number, height: number, zoom: ZoomTransform): Camera {
  const [x, y] = view;
  const scale = unitsPerPixel(view, width - TITLE_ROOM, height - TITLE_ROOM) / zoom.k || 1;
  const [left, top] = zoom.apply([width / 2, height / 2]);
  return {
    width,
    height,
    place(positions, into = new Float64Array(positions.length)) {
      for (let at = 0; at < positions.length; at += 2) {
        into[at] = left + (positions[at] - x.middle) / scale;
        into[at + 1] = top - (positions[at + 1] - y.middle) / scale;
      }
      return into;
    },
    bounds: [
      [x.middle - left * scale, x.middle + (width - left) * scale],
      [y.middle - (height - top) * scale, y.middle + top * scale],
    ],
  };
}

/** The row of `pixels` that is nearest to x, y, if any is within `reach`. A scan is quicker than keeping an index. */
export function nearestRow(pixels: Float64Array, x: number, y: number, reach: number): number | undefined {
  let best: number | undefined;
  let least = reach ** 2;
  for (let at = 0; at < pixels.length; at += 2) {
    const square = (pixels[at] - x) ** 2 + (pixels[at + 1] - y) ** 2;
    if (square < least) {
      least = square;
      best = at / 2;
    }
  }
  return best;
}
