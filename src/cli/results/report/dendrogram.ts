/** The report's dendrogram. */
import type { Branches } from '../../../table/describe/dendrogram.ts';
import { type Html, html } from './html.ts';
import type { Marks } from './plot.ts';

/** The size of the tree, in pixels. */
const [WIDTH, HEIGHT] = [900, 240];
/** The room below the tree for the leaves' names. */
const NAMES_HEIGHT = 90;
const LONGEST_NAME = 12;

/** Draws the dendrogram as an SVG figure. `nameOf` gives a point's name, which is shown under its leaf. */
export function dendrogramFigure(
  { strokes, cut, leaves, caption }: Branches,
  nameOf: (point: number) => string,
  markFor: Marks,
): Html {
  const paths = strokes.map(
    ({ path, label }) =>
      html`<path d="${path}" style="color:var(${label === undefined ? '--edge' : markFor(label).colour})"/>`,
  );
  const names = leaves.flatMap(({ x, row }) => {
    if (row === undefined) return [];
    const letters = Array.from(nameOf(row));
    const name = letters.slice(0, LONGEST_NAME).join('') + (letters.length > LONGEST_NAME ? '…' : '');
    return html`<text class="end" transform="translate(${Math.round(x * WIDTH) + 4} ${HEIGHT + 6}) rotate(-90)">${name}</text>`;
  });
  const below = names.length === leaves.length && names;
  return html`<figure><svg class="plot" viewBox="0 -4 ${WIDTH} ${HEIGHT + (below ? NAMES_HEIGHT : 8)}" role="img" aria-label="Dendrogram"><g class="branches" transform="scale(${WIDTH} ${HEIGHT})">${paths}<path class="cut" d="${cut}"/></g>${below}</svg><figcaption>${caption}</figcaption></figure>`;
}
