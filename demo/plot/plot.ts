import { viewsOf } from '../../src/describe/framing.ts';
import { paint } from './paint.ts';
import type { Scene } from './scene.ts';

/**
 * Returns a function that shows a scene, and keeps it right through resizes and changes of theme.
 * The checkbox `showFar` is disabled unless the plot leaves out far points.
 */
export function createPlot(canvas: HTMLCanvasElement, showFar: HTMLInputElement): (scene: Scene) => void {
  let draw: (() => void) | undefined;
  const repaint = (): void => draw?.();
  new ResizeObserver(repaint).observe(canvas);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', repaint);
  showFar.addEventListener('change', repaint);
  return (scene) => {
    const { whole, bulk } = viewsOf(scene.positions);
    showFar.disabled = !bulk;
    draw = () => paint(canvas, scene, bulk && !showFar.checked ? bulk : whole);
    draw();
  };
}
