import { framing, type View } from '../../src/describe/framing.ts';
import { fillMark, markOf } from '../../src/describe/marks.ts';
import type { Scene } from './scene.ts';

type Tree = NonNullable<Scene['tree']>;

interface Surface {
  pen: CanvasRenderingContext2D;
  /** Each row's x, y on the canvas. */
  pixels: Float64Array;
  /** The radius of a point. */
  radius: number;
  colour(property: string): string;
}

/** The cost of a stroke grows faster than its path, so long paths are drawn in pieces. */
const EDGES_PER_STROKE = 64;
/** Past this many centres their crosses shrink, so as not to hide the points. */
const FULL_SIZE_CENTERS = 20;

function paintTree({ pen, pixels, radius, colour }: Surface, { from, to, cuts }: Tree): void {
  const removed = new Set(Array.from(cuts));
  pen.strokeStyle = colour('--edge');
  pen.lineWidth = Math.min(1.2, 0.6 * radius);
  pen.beginPath();
  let traced = 0;
  for (let edge = 0; edge < from.length; edge++) {
    const a = 2 * from[edge];
    const b = 2 * to[edge];
    const hidden = Math.hypot(pixels[a] - pixels[b], pixels[a + 1] - pixels[b + 1]) < 2 * radius;
    if (hidden || removed.has(edge)) continue;
    pen.moveTo(pixels[a], pixels[a + 1]);
    pen.lineTo(pixels[b], pixels[b + 1]);
    if (++traced % EDGES_PER_STROKE === 0) {
      pen.stroke();
      pen.beginPath();
    }
  }
  pen.stroke();
}

function paintPoints({ pen, pixels, radius, colour }: Surface, labels: Int32Array): void {
  const rowsByLabel = new Map<number, number[]>();
  labels.forEach((label, row) => {
    const rows = rowsByLabel.get(label);
    if (rows) rows.push(row);
    else rowsByLabel.set(label, [row]);
  });
  for (const [label, rows] of rowsByLabel) {
    const mark = markOf(label);
    pen.fillStyle = colour(mark.colour);
    for (const row of rows) fillMark(pen, mark.outline, pixels[2 * row], pixels[2 * row + 1], radius);
  }
}

/** Strokes the current path in ink over a halo, so that it stands out from any cluster. */
function strokeWithHalo({ pen, colour }: Surface, dashes: number[] = [], scale = 1): void {
  pen.strokeStyle = colour('--paper');
  pen.lineWidth = 3.5 * scale;
  pen.stroke();
  pen.setLineDash(dashes);
  pen.strokeStyle = colour('--ink');
  pen.lineWidth = 1.75 * scale;
  pen.stroke();
  pen.setLineDash([]);
}

function paintCuts(surface: Surface, { from, to, cuts }: Tree): void {
  const { pen, pixels } = surface;
  for (const edge of Array.from(cuts)) {
    const [ax, ay] = pixels.subarray(2 * from[edge]);
    const [bx, by] = pixels.subarray(2 * to[edge]);
    pen.beginPath();
    pen.moveTo(ax, ay);
    pen.lineTo(bx, by);
    strokeWithHalo(surface, [4, 3]);
    // The best cut is often a short edge, which nobody would find without a ring.
    pen.beginPath();
    pen.arc((ax + bx) / 2, (ay + by) / 2, 7, 0, 2 * Math.PI);
    strokeWithHalo(surface);
  }
}

function paintCenters(surface: Surface, centers: Float64Array): void {
  const { pen } = surface;
  const scale = Math.max(0.3, Math.min(1, Math.sqrt(FULL_SIZE_CENTERS / (centers.length / 2))));
  const arm = 7 * scale;
  for (let at = 0; at < centers.length; at += 2) {
    const [x, y] = centers.subarray(at);
    pen.beginPath();
    pen.moveTo(x - arm, y);
    pen.lineTo(x + arm, y);
    pen.moveTo(x, y - arm);
    pen.lineTo(x, y + arm);
    strokeWithHalo(surface, [], scale);
  }
}

export function paint(canvas: HTMLCanvasElement, scene: Scene, view: View): void {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext('2d');
  if (!pen) throw new Error('This browser cannot draw on a canvas');
  pen.scale(devicePixelRatio, devicePixelRatio);

  const style = getComputedStyle(canvas);
  const toPixels = framing(view, width, height);
  const roomPerPoint = Math.sqrt((width * height) / scene.labels.length);
  const surface: Surface = {
    pen,
    pixels: toPixels(scene.positions),
    radius: Math.min(5, Math.max(0.8, 0.1 * roomPerPoint)),
    colour: (property) => style.getPropertyValue(property),
  };
  if (scene.tree) paintTree(surface, scene.tree);
  paintPoints(surface, scene.labels);
  if (scene.tree) paintCuts(surface, scene.tree);
  if (scene.centers) paintCenters(surface, toPixels(scene.centers));
}
