/** The visitor's points: presets, and what the pen and the eraser do to them. */
import { generate, SHAPES, type Shape } from '../shapes.ts';

export type Spot = readonly [x: number, y: number];

export const WIDTH = 100;
export const HEIGHT = 70;
/** More would make too many steps to follow. */
export const MAX_POINTS = 500;
export const ERASER_RADIUS = 4;
const PRESET_POINTS = 180;
const MARGIN = 7;
/** A point nearer than this would hide behind its neighbour. */
const LEAST_GAP = 0.6;

/** Tails that thicken towards a head, which FOREL's sphere climbs. */
const COMETS: Shape = {
  title: 'Comets',
  groups: 3,
  point(group, along, random) {
    const [x, y, angle] = [
      [-1.7, 1.3, 4.1],
      [2.1, 1.5, 3.2],
      [0.2, -1.1, 0.15],
    ][group];
    const tail = 1.45 * (1 - along ** 0.45);
    const spread = (): number => 0.17 * random.normal();
    return [x + tail * Math.cos(angle) + spread(), y + tail * Math.sin(angle) + spread()];
  },
};

export const PRESETS: Readonly<Record<string, Shape>> = { comets: COMETS, ...SHAPES };

/** The shape's points, in the middle of the board and as large as fits. */
export function presetSpots(shape: Shape): Spot[] {
  const data = generate(shape, PRESET_POINTS);
  const [across, up] = [0, 1].map((axis) => {
    const values = data.filter((_, at) => at % 2 === axis);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return { middle: (least + most) / 2, span: most - least };
  });
  const scale = Math.min((WIDTH - 2 * MARGIN) / across.span, (HEIGHT - 2 * MARGIN) / up.span);
  return Array.from({ length: PRESET_POINTS }, (_, row) => [
    WIDTH / 2 + scale * (data[2 * row] - across.middle),
    HEIGHT / 2 - scale * (data[2 * row + 1] - up.middle),
  ]);
}

export function gap(a: Spot, b: Spot): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

export function onBoard([x, y]: Spot): boolean {
  return x >= 0 && x <= WIDTH && y >= 0 && y <= HEIGHT;
}

export function withSpot(spots: Spot[], spot: Spot): Spot[] {
  const fits = spots.length < MAX_POINTS && onBoard(spot);
  return fits && spots.every((other) => gap(other, spot) >= LEAST_GAP) ? [...spots, spot] : spots;
}

export function erasedAt(spots: Spot[], spot: Spot): Spot[] {
  return spots.filter((other) => gap(other, spot) > ERASER_RADIUS);
}
