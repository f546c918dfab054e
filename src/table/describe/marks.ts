/** How a cluster is drawn. `palette.css` holds the colours, for light and for dark. */
export interface Mark {
  /** The name of a CSS custom property. */
  colour: string;
  outline: (typeof OUTLINES)[number];
}

const COLOURS = 7;
const OUTLINES = ['circle', 'square', 'triangle', 'diamond'] as const;

/** Few colours stay distinct to every eye, so when they run out the outline changes. */
export function markOf(label: number): Mark {
  if (label < 0) return { colour: '--noise', outline: 'circle' };
  return {
    colour: `--cluster-${label % COLOURS}`,
    outline: OUTLINES[Math.floor(label / COLOURS) % OUTLINES.length],
  };
}
