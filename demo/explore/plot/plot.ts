import { type Coasts, coastsOf } from '../../../src/table/describe/coasts.ts';
import type { Scene } from '../job/scene.ts';
import { type Camera, cameraOf, nearestRow } from './camera.ts';
import { type Gestures, listenForGestures } from './gestures.ts';
import { paint } from './paint.ts';
import { type Legend, pictureOf } from './picture.ts';
import { Raster } from './raster.ts';
import { penFor, readColours, type Surface } from './surface.ts';

/** A point that the user indicates, and its place on the canvas. */
export interface Pointed {
  point: number;
  x: number;
  y: number;
  /** After a click or a key it stays, so that its card can be scrolled. */
  pinned: boolean;
}

export interface Plot extends Omit<Gestures, 'transform'> {
  /** Without a scene the plot is blank. */
  show(scene: Scene | undefined): void;
  /** Fades all clusters but this one, until the next scene. */
  focus(label: number | undefined): void;
  picture(legend: Legend): Promise<Blob>;
}

/** Finer screens cost more pixels a frame than they show. */
const GREATEST_RATIO = 2;
const POINTER_REACH = 16;

/**
 * Shows scenes, and keeps them right through resizes and changes of theme. The checkbox `showFar` is disabled
 * unless the plot leaves out far points.
 */
export function createPlot(
  canvas: HTMLCanvasElement,
  showFar: HTMLInputElement,
  onPoint: (pointed: Pointed | undefined) => void,
): Plot {
  let scene: Scene | undefined;
  let focus: number | undefined;
  let camera: Camera | undefined;
  let pixels = new Float64Array(0);
  let tools: Pick<Surface, 'pen' | 'raster' | 'colour'> | undefined;
  let frame = 0;
  let coasts: Coasts = [];
  let pinned = false;

  function unpoint(): void {
    pinned = false;
    onPoint(undefined);
  }

  function draw(): void {
    cancelAnimationFrame(frame);
    unpoint();
    const { clientWidth: width, clientHeight: height } = canvas;
    // A hidden tab has no size, and is drawn when it gets one.
    if (!scene || width === 0 || height === 0) return;
    if (!tools) {
      const ratio = Math.min(GREATEST_RATIO, devicePixelRatio);
      const pen = penFor(canvas, width, height, ratio);
      tools = { pen, raster: new Raster(pen, ratio), colour: readColours() };
    }
    camera = cameraOf((!showFar.checked && scene.bulk) || scene.whole, width, height, gestures.transform());
    paint({ ...tools, camera, coasts, pixels: camera.place(scene.positions, pixels) }, scene, focus);
  }

  function redraw(): void {
    tools = undefined;
    draw();
  }

  function point(x: number, y: number, reach: number, pins: boolean): void {
    const row = nearestRow(pixels, x, y, reach);
    pinned = pins && row !== undefined;
    onPoint(
      row === undefined ? undefined : { point: row, x: pixels[2 * row], y: pixels[2 * row + 1], pinned },
    );
  }

  const gestures = listenForGestures(canvas, () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  });
  new ResizeObserver(redraw).observe(canvas);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redraw);
  showFar.addEventListener('change', gestures.reset);
  for (const type of ['pointermove', 'click'] as const) {
    canvas.addEventListener(type, ({ offsetX, offsetY, buttons }) => {
      if (buttons === 0 && (type === 'click' || !pinned))
        point(offsetX, offsetY, POINTER_REACH, type === 'click');
    });
  }
  for (const type of ['mouseleave', 'blur']) canvas.addEventListener(type, () => pinned || unpoint());
  canvas.addEventListener('keydown', ({ key }) => {
    const { clientWidth: width, clientHeight: height } = canvas;
    if (key === 'Enter') point(width / 2, height / 2, Math.min(width, height) / 2, true);
    if (key === 'Escape') unpoint();
  });

  return {
    zoomBy: gestures.zoomBy,
    reset: gestures.reset,
    show(next) {
      if (!next) tools?.pen.clearRect(0, 0, canvas.width, canvas.height);
      else if (next.key !== scene?.key) {
        pixels = new Float64Array(next.positions.length);
        showFar.checked = false;
        gestures.reset();
        coasts = [];
        void coastsOf(next.axes).then((lines) => {
          if (scene?.key !== next.key || lines.length === 0) return;
          coasts = lines;
          draw();
        });
      }
      showFar.disabled = !next?.bulk;
      scene = next;
      focus = undefined;
      draw();
    },
    focus(label) {
      focus = label;
      draw();
    },
    async picture(legend) {
      if (!scene || !camera) throw new Error('There is no plot yet');
      return pictureOf(scene, { camera, coasts }, legend, focus);
    },
  };
}
