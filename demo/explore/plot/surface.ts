import type { Coasts } from '../../../src/table/describe/coasts.ts';
import type { Camera } from './camera.ts';
import type { Raster } from './raster.ts';

/** What one frame is drawn with. */
export interface Surface {
  pen: CanvasRenderingContext2D;
  raster: Raster;
  camera: Camera;
  /** Each row's x, y on the canvas. */
  pixels: Float64Array;
  coasts: Coasts;
  /** The value of a CSS custom property. */
  colour(property: string): string;
}

/** Sizes a canvas, and gives a pen that draws in CSS pixels. */
export function penFor(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
  ratio: number,
): CanvasRenderingContext2D {
  canvas.width = Math.round(width * ratio);
  canvas.height = Math.round(height * ratio);
  // The hint keeps the canvas in main memory, where whole images arrive fastest and draw alike on any machine.
  const pen = canvas.getContext('2d', { willReadFrequently: true });
  if (!pen) throw new Error('This browser cannot draw on a canvas');
  pen.scale(ratio, ratio);
  return pen;
}

/** The page's colours as they are now. */
export function readColours(): Surface['colour'] {
  const style = getComputedStyle(document.documentElement);
  const known = new Map<string, string>();
  return (property) => {
    if (!known.has(property)) known.set(property, style.getPropertyValue(property));
    return known.get(property) as string;
  };
}
