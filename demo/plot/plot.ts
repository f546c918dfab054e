import { paint } from './paint.ts';
import type { Scene } from './scene.ts';

/** Returns a function that shows a scene, and keeps it right through resizes and changes of theme. */
export function createPlot(canvas: HTMLCanvasElement): (scene: Scene) => void {
  let shown: Scene | undefined;
  const repaint = (): void => {
    if (shown) paint(canvas, shown);
  };
  new ResizeObserver(repaint).observe(canvas);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', repaint);
  return (scene) => {
    shown = scene;
    repaint();
  };
}
