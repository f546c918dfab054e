/** The report's scatter plot, as SVG that needs no script. */

import { tickStep, ticks as ticksBetween } from 'd3-array';
import { identity } from '../../../base/arrays.ts';
import { createRandom, shuffle } from '../../../base/random.ts';
import { type Coasts, coastPath } from '../../../table/describe/coasts.ts';
import { counted, figure } from '../../../table/describe/figures.ts';
import { framing, unitsPerPixel, type View, viewsOf } from '../../../table/describe/framing.ts';
import { wrapped } from '../../../table/describe/globe.ts';
import { type Mark, markOf, marksApart } from '../../../table/describe/marks.ts';
import type { Axis } from '../../../table/describe/projection.ts';
import type { Cluster } from '../overview.ts';
import { type Html, html } from './html.ts';
import type { Picture } from './pictures.ts';

const WIDTH = 840;
const HEIGHT = 480;
/** The margins for the axes' labels, in pixels. */
const LEFT_MARGIN = 84;
const BOTTOM_MARGIN = 46;
const MOST_NUMBERED = 30;

/** The mark of a cluster, or of noise. */
export type Marks = (label: number) => Mark;

interface Clustering {
  labels: Int32Array;
  /** The clusters, the largest first. */
  clusters: readonly Cluster[];
  markFor: Marks;
}

interface Scene extends Clustering {
  positions: Float64Array;
  axes: Axis[];
  coasts: Coasts;
}

/**
 * The SVG path commands for a mark at the current point. A circle or square is an empty segment, drawn by its line cap.
 */
function outlinePath(outline: Mark['outline'], radius: number): string {
  const r = Number((0.7 * radius).toFixed(1));
  if (outline === 'triangle') return `m0 -${r}l${r} ${2 * r}h-${2 * r}z`;
  return outline === 'diamond' ? `m0 -${r}l${r} ${r}-${r} ${r}-${r}-${r}z` : 'h0';
}

function markPath({ colour, outline }: Mark, radius: number, places: readonly string[]): Html {
  const tail = outlinePath(outline, radius);
  const width = ((tail === 'h0' ? 2 : 0.8) * radius).toFixed(1);
  return html`<path class="${outline}" style="color:var(${colour})" stroke-width="${width}" d="${places.map((place) => `M${place}${tail}`).join('')}"/>`;
}

function viewsFor(positions: Float64Array): ReturnType<typeof viewsOf> {
  return viewsOf(positions.filter((value) => !Number.isNaN(value)));
}

/** Marks for `count` clusters, such that those that touch in the picture differ in colour. */
export function marksIn({ positions }: Picture, labels: Int32Array, count: number): Marks {
  const { whole, bulk } = viewsFor(positions);
  const marks = marksApart(positions, labels, count, bulk ?? whole);
  return (label) => markOf(marks[label] ?? -1);
}

export function swatch(mark: Mark): Html {
  return html`<svg class="swatch" viewBox="0 0 14 14" aria-hidden="true">${markPath(mark, 5.5, ['7 7'])}</svg>`;
}

/**
 * Draws the points. Of those that would overlap, one is kept at random, which bounds the file's size and stops one
 * cluster from covering another.
 */
function drawPoints(
  pixels: Float64Array,
  labels: Int32Array,
  markFor: Marks,
): { marks: Html[]; outside: number } {
  const radius = Math.min(4, Math.max(1, 0.11 * Math.sqrt((WIDTH * HEIGHT) / labels.length)));
  const cell = Math.max(1.5, radius / 2);
  const taken = new Set<number>();
  const groups = new Map<string, { label: number; places: string[] }>();
  let outside = 0;
  for (const row of shuffle(identity(labels.length), createRandom(0))) {
    const [x, y] = [pixels[2 * row], pixels[2 * row + 1]];
    if (!isInside(x, y)) {
      if (!Number.isNaN(x)) outside++;
      continue;
    }
    const spot = Math.floor(y / cell) * WIDTH + Math.floor(x / cell);
    if (taken.has(spot)) continue;
    taken.add(spot);
    const { colour, outline } = markFor(labels[row]);
    const group = groups.get(colour + outline) ?? { label: labels[row], places: [] };
    groups.set(colour + outline, group);
    group.places.push(`${Number(x.toFixed(1))} ${Number(y.toFixed(1))}`);
  }
  const noiseFirst = [...groups.values()].sort((a, b) => a.label - b.label);
  return { marks: noiseFirst.map(({ label, places }) => markPath(markFor(label), radius, places)), outside };
}

/** Round values between the ends of an axis, each with its place from 0 to 1. */
function ticks(low: number, high: number, longitude?: boolean): { share: number; text: string }[] {
  const values = ticksBetween(low, high, 6);
  const step = tickStep(low, high, 6);
  return values
    .map((value) => ({
      share: (value - low) / (high - low),
      text: figure(longitude ? wrapped(value) : value, step),
    }))
    .filter(({ share }) => share > 0.02 && share < 0.98);
}

function drawAxes([across, up]: Axis[], view: View): Html {
  const [x, y] = view;
  const perPixel = unitsPerPixel(view, WIDTH, HEIGHT);
  const marks = ({ scale, longitude }: Axis, middle: number, length: number) => {
    const end = (side: number): number => middle + (side * perPixel * length) / 2;
    return scale
      ? ticks(scale.offset + scale.unit * end(-1), scale.offset + scale.unit * end(1), longitude)
      : [];
  };
  const columns = marks(across, x.middle, WIDTH).map(({ share, text }) => {
    const at = Math.round(share * WIDTH);
    return html`<path class="grid" d="M${at} 0v${HEIGHT}"/><text x="${at}" y="${HEIGHT + 17}">${text}</text>`;
  });
  const rows = marks(up, y.middle, HEIGHT).map(({ share, text }) => {
    const at = Math.round((1 - share) * HEIGHT);
    return html`<path class="grid" d="M0 ${at}h${WIDTH}"/><text class="end" x="-6" y="${at + 4}">${text}</text>`;
  });
  return html`${columns}${rows}<rect class="grid" width="${WIDTH}" height="${HEIGHT}"/>
<text x="${WIDTH / 2}" y="${HEIGHT + (across.scale ? 40 : 22)}">${across.title}</text>
<text transform="translate(${up.scale ? 14 - LEFT_MARGIN : -14} ${HEIGHT / 2}) rotate(-90)">${up.title}</text>`;
}

function isInside(x: number, y: number): boolean {
  return x >= 0 && x <= WIDTH && y >= 0 && y <= HEIGHT;
}

/** The clusters' numbers, less those that would print over a larger cluster's. */
function drawNumbers(pixels: Float64Array, clusters: readonly Cluster[]): Html[] {
  const placed: { label: number; x: number; y: number }[] = [];
  for (const { label, central } of clusters.slice(0, MOST_NUMBERED)) {
    const [x, y] = pixels.subarray(2 * central[0]);
    const crowded = placed.some(
      (other) => Math.abs(other.x - x) < 12 * `${label}`.length && Math.abs(other.y - y) < 14,
    );
    if (isInside(x, y) && !crowded) placed.push({ label, x, y });
  }
  return placed.map(
    ({ label, x, y }) =>
      html`<text class="number" x="${Math.round(x)}" y="${Math.round(y) - 6}">${label}</text>`,
  );
}

/** Draws one view. `outside` counts the rows beyond it, and `losesCluster` is whether some cluster has no row in it. */
function drawView(
  { positions, labels, clusters, axes, coasts, markFor }: Scene,
  view: View,
): { svg: Html; outside: number; losesCluster: boolean } {
  const toPixels = framing(view, WIDTH, HEIGHT);
  const pixels = toPixels(positions);
  const coast =
    coasts.length > 0 &&
    html`<svg width="${WIDTH}" height="${HEIGHT}"><path class="coast" d="${coastPath(coasts, toPixels, WIDTH, HEIGHT)}"/></svg>`;
  if (axes[1].title === '') {
    const random = createRandom(1);
    for (let at = 1; at < pixels.length; at += 2) pixels[at] += 0.6 * HEIGHT * (random() - 0.5);
  }
  const { marks, outside } = drawPoints(pixels, labels, markFor);
  const numbers = drawNumbers(pixels, clusters);
  const seen = (point: number): boolean => isInside(pixels[2 * point], pixels[2 * point + 1]);
  const svg = html`<svg class="plot" viewBox="${-LEFT_MARGIN} -2 ${WIDTH + LEFT_MARGIN + 2} ${HEIGHT + BOTTOM_MARGIN + 2}" role="img" aria-label="The rows, coloured by cluster">${drawAxes(axes, view)}${coast}${marks}${numbers}</svg>`;
  return { svg, outside, losesCluster: clusters.some(({ members }) => !members.some(seen)) };
}

function drawPicture({ positions, axes, caption, coasts = [] }: Picture, clustering: Clustering): Html {
  const scene = { positions, axes, coasts, ...clustering };
  const { whole, bulk } = viewsFor(positions);
  const { svg, outside, losesCluster } = drawView(scene, bulk ?? whole);
  const all =
    outside > 0 &&
    html`<details${losesCluster && ' open'}><summary>With the ${counted(outside, 'far row')} outside this view</summary>${drawView(scene, whole).svg}</details>`;
  return html`${svg}<figcaption>${caption}A cluster's number stands above its most central row.</figcaption>${all}`;
}

export function plot([first, other]: Picture[], clustering: Clustering): Html {
  const choice =
    other &&
    html`<details><summary>Along the principal components instead</summary><figure>${drawPicture(other, clustering)}</figure></details>`;
  return html`<figure>${drawPicture(first, clustering)}${choice}</figure>`;
}
