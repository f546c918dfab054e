// UMAP's attractive and repulsive forces, as the lookup table of a `LayoutPlan`.

import { FORCES, GAP_SHIFT } from '../../base/kernel-constants.ts';
import { exp, log } from '../../space/logarithms.ts';

/** Positions are fixed-point integers, with this many steps per unit of the map. */
export const UNIT = 2 ** 16;
/** No force moves a point farther than this, in units. */
const CLIP = 4;
/** The paper takes five negative samples per edge. The layout takes three, so repulsion is scaled up to match. */
const REPULSION_SCALE = 5 / 3;

/** The a and b for which 1/(1 + a·d²ᵇ) best fits min(1, exp(`minDistance` - d)), by Gauss-Newton steps. */
function fitCurve(minDistance: number): [a: number, b: number] {
  let [logA, b] = [0, 1];
  for (let step = 0; step < 20; step++) {
    let [aa, ab, bb, aMiss, bMiss] = [0, 0, 0, 0, 0];
    for (let i = 1; i < 300; i++) {
      const d = (3 * i) / 299;
      const logSquare = 2 * log(d);
      const fitted = 1 / (1 + exp(logA + b * logSquare));
      const slope = -fitted * (1 - fitted);
      const miss = Math.min(1, exp(minDistance - d)) - fitted;
      aa += slope * slope;
      ab += slope * slope * logSquare;
      bb += slope * slope * logSquare * logSquare;
      aMiss += slope * miss;
      bMiss += slope * logSquare * miss;
    }
    logA += (bb * aMiss - ab * bMiss) / (aa * bb - ab * ab);
    b += (aa * bMiss - ab * aMiss) / (aa * bb - ab * ab);
  }
  return [exp(logA), b];
}

/** With q = 1/(1 + a·d²ᵇ), attraction per unit of distance is 2b(1 - q)/d², and repulsion 2b·q/(d² + 0.001). */
export function forcesFor(minDistance: number): Int32Array {
  const [a, b] = fitCurve(minDistance);
  const gap = 2 ** GAP_SHIFT / UNIT;
  return new Int32Array(2 * FORCES).map((_, at) => {
    const bin = at % FORCES;
    const square = (1 + ((bin & 15) + 0.5) / 16) * 2 ** (bin >> 4) * gap * gap;
    const near = 1 / (1 + a * exp(b * log(square)));
    const force =
      at < FORCES ? (2 * b * (1 - near)) / square : (REPULSION_SCALE * 2 * b * near) / (square + 0.001);
    return (
      (at < FORCES ? -1 : 1) * Math.round(Math.min(force, CLIP / Math.sqrt(square)) * 2 ** (12 + GAP_SHIFT))
    );
  });
}
