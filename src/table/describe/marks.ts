import type { View } from './framing.ts';

/** How a cluster is drawn. `palette.css` holds the colours, for light and for dark. */
export interface Mark {
  /** The name of a CSS custom property. */
  colour: string;
  outline: (typeof OUTLINES)[number];
}

export const COLOURS = 7;
const OUTLINES = ['circle', 'square', 'triangle', 'diamond'] as const;

/**
 * A cluster's colour and shape. Only a few colours stay distinct for colour-blind readers, so the shape changes when
 * they run out.
 */
export function markOf(label: number): Mark {
  if (label < 0) return { colour: '--noise', outline: 'circle' };
  return {
    colour: `--cluster-${label % COLOURS}`,
    outline: OUTLINES[Math.floor(label / COLOURS) % OUTLINES.length],
  };
}

/** The number of cells along each side of the grid that detects which clusters touch. */
const CELLS = 48;

/**
 * For each cluster, the number to pass to `markOf`, chosen so that clusters that touch in the view differ in colour
 * where possible.
 */
export function marksApart(
  positions: Float64Array,
  labels: Int32Array,
  count: number,
  [x, y]: View,
): Int32Array {
  const owners = new Int32Array((CELLS + 2) ** 2).fill(-1);
  const touching = new Map<number, Map<number, number>>();
  const touch = (a: number, b: number): void => {
    if (a === b || a < 0 || b < 0) return;
    const earlier = touching.get(Math.max(a, b)) ?? new Map<number, number>();
    touching.set(Math.max(a, b), earlier.set(Math.min(a, b), (earlier.get(Math.min(a, b)) ?? 0) + 1));
  };
  const side = (2.001 * Math.max(x.half, y.half)) / CELLS;
  for (let row = 0; row < labels.length && count > COLOURS; row++) {
    const across = Math.floor((positions[2 * row] - x.middle) / side + CELLS / 2);
    const up = Math.floor((positions[2 * row + 1] - y.middle) / side + CELLS / 2);
    const cell = (up + 1) * (CELLS + 2) + across + 1;
    if (
      !(across >= 0 && across < CELLS && up >= 0 && up < CELLS) ||
      labels[row] < 0 ||
      owners[cell] === labels[row]
    )
      continue;
    for (const line of [-CELLS - 2, 0, CELLS + 2])
      for (const step of [-1, 0, 1]) touch(labels[row], owners[cell + line + step]);
    owners[cell] = labels[row];
  }
  const marks = new Int32Array(count);
  const uses = new Array<number>(COLOURS).fill(0);
  for (let label = 0; label < count; label++) {
    // Take the colour with the fewest contacts with touching clusters, and on a tie the least used.
    const clashes = uses.map((used) => used / count);
    for (const [other, times] of touching.get(label) ?? []) clashes[marks[other] % COLOURS] += times;
    const colour = clashes.indexOf(Math.min(...clashes));
    marks[label] = colour + COLOURS * uses[colour]++;
  }
  return marks;
}
