import { where } from '../../../src/base/arrays.ts';
import { coastPath } from '../../../src/table/describe/coasts.ts';
import type { Mark } from '../../../src/table/describe/marks.ts';
import { markIn, type Scene, type Tree } from '../job/scene.ts';
import { paintAxes } from './axes.ts';
import { fillMark } from './mark.ts';
import type { Stamp } from './raster.ts';
import type { Surface } from './surface.ts';

/** Up to this many points in view get smooth marks from the canvas; more are written as pixels. */
const SMOOTH_POINTS = 2500;
/** In a crowd, an edge of up to this many pixels is written as pixels too. */
const SHORT_EDGE = 100;
/** The cost of a stroke grows faster than its path, so long paths are drawn in pieces. */
const EDGES_PER_STROKE = 64;
/** Past this many centres or cuts their signs shrink, so as not to hide the points. */
const FULL_SIZE_SIGNS = 20;
/** Past this many in view they would hide everything, and wait for a closer look. */
const MOST_SIGNS = 1000;
const FADED: Mark = { colour: '--line', outline: 'circle' };
/** Its own grey would not stand out from the faded rows. */
const PICKED_NOISE: Mark = { colour: '--ink', outline: 'circle' };

/** The rows of `pixels` that lie on the canvas. */
function inView({ camera: { width, height } }: Surface, pixels: Float64Array): Int32Array {
  return where(pixels.length / 2, (row) => {
    const x = pixels[2 * row];
    const y = pixels[2 * row + 1];
    return x > -5 && x < width + 5 && y > -5 && y < height + 5;
  });
}

function nodesOf({ camera, pixels }: Surface, { nodes }: Tree): Float64Array {
  return nodes ? camera.place(nodes) : pixels;
}

/** Visits the uncut edges that may cross the canvas, and are too long for their ends' marks to hide. */
function forEdges(
  surface: Surface,
  tree: Tree,
  radius: number,
  visit: (x: number, y: number, across: number, down: number) => void,
): void {
  const { width, height } = surface.camera;
  const { from, to, cuts } = tree;
  const nodes = nodesOf(surface, tree);
  const removed = new Set(cuts);
  for (let edge = 0; edge < from.length; edge++) {
    const ax = nodes[2 * from[edge]];
    const ay = nodes[2 * from[edge] + 1];
    const bx = nodes[2 * to[edge]];
    const by = nodes[2 * to[edge] + 1];
    if ((bx - ax) ** 2 + (by - ay) ** 2 < 4 * radius * radius) continue;
    if (
      (ax < 0 && bx < 0) ||
      (ay < 0 && by < 0) ||
      (ax > width && bx > width) ||
      (ay > height && by > height)
    )
      continue;
    if (!removed.has(edge)) visit(ax, ay, bx - ax, by - ay);
  }
}

/** `lines` holds x, y, across, down for each. */
function strokeLines({ pen }: Surface, lines: number[], colour: string, width: number): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  for (let first = 0; first < lines.length; first += 4 * EDGES_PER_STROKE) {
    pen.beginPath();
    for (let at = first; at < Math.min(lines.length, first + 4 * EDGES_PER_STROKE); at += 4) {
      pen.moveTo(lines[at], lines[at + 1]);
      pen.lineTo(lines[at] + lines[at + 2], lines[at + 1] + lines[at + 3]);
    }
    pen.stroke();
  }
}

/** Rows that are drawn together: all by their own marks, or else all by `mark`. */
interface Layer {
  rows: Int32Array;
  mark?: Mark;
}

function paintFew(surface: Surface, scene: Scene, layers: Layer[], radius: number): void {
  const { labels, tree } = scene;
  const { pen, pixels, camera, colour } = surface;
  pen.fillStyle = colour('--paper');
  pen.fillRect(0, 0, camera.width + 1, camera.height + 1);
  if (tree) {
    const lines: number[] = [];
    forEdges(surface, tree, radius, (...line) => lines.push(...line));
    strokeLines(surface, lines, colour('--edge'), 1);
  }
  for (const layer of layers) {
    for (const row of layer.rows) {
      const mark = layer.mark ?? markIn(scene, labels[row]);
      pen.fillStyle = colour(mark.colour);
      fillMark(pen, mark.outline, pixels[2 * row], pixels[2 * row + 1], radius);
    }
  }
}

function paintCrowd(surface: Surface, scene: Scene, layers: Layer[], radius: number): void {
  const { labels, tree } = scene;
  const { raster, pixels, colour } = surface;
  raster.clear(raster.pack(colour('--paper')));
  const long: number[] = [];
  if (tree) {
    const grey = raster.pack(colour('--noise'));
    forEdges(surface, tree, radius, (x, y, across, down) => {
      if (Math.abs(across) + Math.abs(down) > SHORT_EDGE) long.push(x, y, across, down);
      else raster.line(x, y, across, down, grey);
    });
  }
  // There may be thousands of clusters, but they share a few marks.
  const byMark = new Map<string, Stamp>();
  function stampOf(mark: Mark): Stamp {
    const key = mark.colour + mark.outline;
    if (!byMark.has(key)) byMark.set(key, raster.stamp(mark.outline, radius, colour(mark.colour)));
    return byMark.get(key) as Stamp;
  }
  const byLabel = new Array<Stamp | undefined>(labels.length + 1);
  for (const { rows, mark } of layers) {
    const common = mark && stampOf(mark);
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at];
      byLabel[labels[row] + 1] ??= stampOf(markIn(scene, labels[row]));
      raster.mark(pixels[2 * row], pixels[2 * row + 1], common ?? (byLabel[labels[row] + 1] as Stamp));
    }
  }
  raster.show();
  strokeLines(surface, long, colour('--noise'), 1);
}

/** Strokes the current path in ink over a halo, so that it stands out from any cluster. */
function strokeWithHalo({ pen, colour }: Surface, scale: number, dashes: number[] = []): void {
  pen.strokeStyle = colour('--paper');
  pen.lineWidth = 3.5 * scale;
  pen.stroke();
  pen.setLineDash(dashes);
  pen.strokeStyle = colour('--ink');
  pen.lineWidth = 1.75 * scale;
  pen.stroke();
  pen.setLineDash([]);
}

function signScale(count: number): number {
  return Math.max(0.3, Math.min(1, Math.sqrt(FULL_SIZE_SIGNS / count)));
}

function paintRing(surface: Surface, x: number, y: number, scale = 1): void {
  surface.pen.beginPath();
  surface.pen.arc(x, y, 7 * scale, 0, 2 * Math.PI);
  strokeWithHalo(surface, scale);
}

function paintCuts(surface: Surface, tree: Tree): void {
  const { from, to, cuts } = tree;
  const nodes = nodesOf(surface, tree);
  const { pen, camera } = surface;
  if (cuts.length > MOST_SIGNS) return;
  const scale = signScale(cuts.length);
  for (const edge of cuts) {
    const [ax, ay] = nodes.subarray(2 * from[edge]);
    const [bx, by] = nodes.subarray(2 * to[edge]);
    pen.beginPath();
    pen.moveTo(ax, ay);
    pen.lineTo(bx, by);
    // Dashes cost as much off the canvas as on it.
    strokeWithHalo(surface, scale, Math.hypot(bx - ax, by - ay) < 20 * camera.width ? [4, 3] : []);
    // The best cut is often a short edge, which nobody would find without a ring.
    paintRing(surface, (ax + bx) / 2, (ay + by) / 2, scale);
  }
}

function paintCenters(surface: Surface, centers: Float64Array): void {
  const { pen } = surface;
  const shown = inView(surface, centers);
  if (shown.length > MOST_SIGNS) return;
  const scale = signScale(shown.length);
  const arm = 7 * scale;
  for (const center of shown) {
    const [x, y] = centers.subarray(2 * center);
    pen.beginPath();
    pen.moveTo(x - arm, y);
    pen.lineTo(x + arm, y);
    pen.moveTo(x, y - arm);
    pen.lineTo(x, y + arm);
    strokeWithHalo(surface, scale);
  }
}

function paintNumbers({ pen, colour }: Surface, places: Float64Array): void {
  pen.save();
  Object.assign(pen, {
    font: 'bold 13px system-ui, sans-serif',
    textAlign: 'center',
    lineJoin: 'round',
    lineWidth: 3.5,
  });
  pen.strokeStyle = colour('--paper');
  pen.fillStyle = colour('--ink');
  for (let label = 0; 2 * label < places.length; label++)
    for (const way of ['strokeText', 'fillText'] as const)
      pen[way](String(label), places[2 * label], places[2 * label + 1] - 8);
  pen.restore();
}

function paintCoasts({ pen, camera, coasts, colour }: Surface): void {
  pen.strokeStyle = colour('--edge');
  pen.lineWidth = 1;
  pen.stroke(new Path2D(coastPath(coasts, camera.place, camera.width, camera.height)));
}

/** With `focus`, the other clusters fade behind that one. */
export function paint(surface: Surface, scene: Scene, focus?: number): void {
  const { camera, pixels } = surface;
  const { tree, centers, labels } = scene;
  const rows = inView(surface, pixels);
  const layers: Layer[] =
    focus === undefined
      ? [{ rows }]
      : [
          { rows, mark: FADED },
          { rows: rows.filter((row) => labels[row] === focus), mark: focus < 0 ? PICKED_NOISE : undefined },
        ];
  const roomPerPoint = Math.sqrt((camera.width * camera.height) / rows.length);
  const radius = Math.min(4.5, 0.6 + 0.085 * roomPerPoint);
  (rows.length > SMOOTH_POINTS ? paintCrowd : paintFew)(surface, scene, layers, radius);
  paintCoasts(surface);
  if (tree) paintCuts(surface, tree);
  if (centers) paintCenters(surface, camera.place(centers));
  if (scene.numbers) paintNumbers(surface, camera.place(scene.numbers));
  paintAxes(surface, scene.axes);
}
