import { scaleLinear } from 'd3-scale';
import { UNSCALED } from '../../../src/model/recipe.ts';
import { wrapped } from '../../../src/table/describe/globe.ts';
import type { Axis } from '../../../src/table/describe/projection.ts';
import type { Surface } from './surface.ts';

const PIXELS_PER_TICK = 110;
const LONGEST_TITLE = 48;

/** The pixel and text of each tick along `length` pixels. */
function ticksOf(axis: Axis, bounds: [number, number], length: number): [number, string][] {
  const { offset, unit } = axis.scale ?? UNSCALED;
  const domain = bounds.map((position) => offset + unit * position);
  if (!Number.isFinite(domain[1] - domain[0])) return [];
  const scale = scaleLinear(domain, [0, length]);
  const count = Math.max(3, length / PIXELS_PER_TICK);
  const size = Math.max(...domain.map(Math.abs));
  const format = scale.tickFormat(count, size < 1e-4 || size > 1e9 ? '~e' : ',f');
  return scale.ticks(count).map((tick) => [scale(tick), format(axis.longitude ? wrapped(tick) : tick)]);
}

/** Draws ticks and titles inside the lower and left edges, over a halo. */
export function paintAxes({ pen, camera, colour }: Surface, axes: [Axis, Axis]): void {
  const { width, height, bounds } = camera;
  pen.save();
  pen.textAlign = 'center';
  pen.textBaseline = 'middle';
  pen.lineJoin = 'round';
  pen.lineWidth = 4;
  pen.strokeStyle = colour('--paper');
  pen.fillStyle = colour('--muted');
  const write = (text: string, x: number, y: number): void => {
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  };
  pen.translate(0, height);
  axes.forEach((axis, upwards) => {
    if (axis.title === '') return;
    const [length, inwards] = upwards ? [height, 1] : [width, -1];
    if (upwards) pen.rotate(-Math.PI / 2);
    pen.font = '11px system-ui, sans-serif';
    for (const [at, text] of ticksOf(axis, bounds[upwards], length)) {
      if (at < 30 || at > length - 20) continue;
      pen.fillRect(at - 0.5, 0, 1, 4 * inwards);
      write(text, at, 12 * inwards);
    }
    pen.font = '600 11px system-ui, sans-serif';
    pen.textAlign = 'right';
    const title = axis.title.length > LONGEST_TITLE ? `${axis.title.slice(0, LONGEST_TITLE)}…` : axis.title;
    write(`${title} →`, length - 10, 28 * inwards);
    pen.textAlign = 'center';
  });
  pen.restore();
}
