import { select } from 'd3-selection';
import { type ZoomTransform, zoom, zoomIdentity, zoomTransform } from 'd3-zoom';

export interface Gestures {
  transform(): ZoomTransform;
  zoomBy(factor: number): void;
  reset(): void;
}

const ZOOM_RANGE: [number, number] = [0.05, 1e5];
const PAN_PIXELS = 50;
export const ZOOM_STEP = 1.6;

/** Pans and zooms `canvas` by mouse, touch and keyboard. */
export function listenForGestures(canvas: HTMLCanvasElement, onMove: () => void): Gestures {
  const target = select(canvas);
  const behaviour = zoom<HTMLCanvasElement, unknown>()
    .scaleExtent(ZOOM_RANGE)
    // Until two fingers have zoomed, one finger scrolls the page.
    .filter((event: MouseEvent | TouchEvent) =>
      'touches' in event ? event.touches.length > 1 || zoomTransform(canvas).k !== 1 : !event.button,
    )
    .on('zoom', onMove);
  target.call(behaviour);

  const zoomBy = (factor: number): void => behaviour.scaleBy(target, factor);
  const reset = (): void => behaviour.transform(target, zoomIdentity);
  function pan(x: number, y: number): void {
    const step = PAN_PIXELS / zoomTransform(canvas).k;
    behaviour.translateBy(target, x * step, y * step);
  }
  const keys: Readonly<Record<string, () => void>> = {
    ArrowLeft: () => pan(1, 0),
    ArrowRight: () => pan(-1, 0),
    ArrowUp: () => pan(0, 1),
    ArrowDown: () => pan(0, -1),
    '+': () => zoomBy(ZOOM_STEP),
    '=': () => zoomBy(ZOOM_STEP),
    '-': () => zoomBy(1 / ZOOM_STEP),
    '0': reset,
  };
  canvas.addEventListener('keydown', (event) => {
    if (!(event.key in keys) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  return { transform: () => zoomTransform(canvas), zoomBy, reset };
}
