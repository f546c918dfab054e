import { markIn, type Scene } from '../job/scene.ts';
import { fillMark } from './mark.ts';
import { paint } from './paint.ts';
import { Raster } from './raster.ts';
import { penFor, readColours, type Surface } from './surface.ts';

export interface Legend {
  title: string;
  entries: { label: number; text: string }[];
}

const RATIO = 2;
const LINE = 20;
const PADDING = 14;
const ENTRY_WIDTH = 160;

/** The plot as a PNG, with a title and a legend beneath it. */
export async function pictureOf(
  scene: Scene,
  { camera, coasts }: Pick<Surface, 'camera' | 'coasts'>,
  { title, entries }: Legend,
  focus?: number,
): Promise<Blob> {
  const { width, height } = camera;
  const perLine = Math.max(1, Math.floor((width - PADDING) / ENTRY_WIDTH));
  const below = 2 * PADDING + LINE * (1 + Math.ceil(entries.length / perLine));
  const canvas = document.createElement('canvas');
  const pen = penFor(canvas, width, height + below, RATIO);
  const colour = readColours();
  paint(
    { pen, raster: new Raster(pen, RATIO), camera, coasts, pixels: camera.place(scene.positions), colour },
    scene,
    focus,
  );

  pen.fillStyle = colour('--page');
  pen.fillRect(0, height, width, below);
  pen.translate(PADDING, height + PADDING + LINE / 2);
  pen.textBaseline = 'middle';
  pen.font = '600 14px system-ui, sans-serif';
  pen.fillStyle = colour('--ink');
  pen.fillText(title, 0, 0, width - 2 * PADDING);
  pen.font = '12px system-ui, sans-serif';
  entries.forEach(({ label, text }, at) => {
    const [x, y] = [ENTRY_WIDTH * (at % perLine), LINE * (1 + Math.floor(at / perLine))];
    const mark = markIn(scene, label);
    pen.fillStyle = colour(mark.colour);
    fillMark(pen, mark.outline, x + 5, y, 5);
    pen.fillStyle = colour('--ink');
    pen.fillText(text, x + 16, y, ENTRY_WIDTH - 20);
  });
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!blob) throw new Error('This browser could not make the picture');
  return blob;
}
