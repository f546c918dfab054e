/** Draws the points, and a frame over them. It is SVG, so the style sheet does the motion and the themes. */
import { type Mark, markOf } from '../../src/table/describe/marks.ts';
import type { Film, Frame } from './film.ts';
import { ERASER_RADIUS, HEIGHT, type Spot, WIDTH } from './sketch.ts';

export interface Board {
  node: SVGSVGElement;
  /** Without a film, the bare points. */
  draw(spots: Spot[], film?: Film, frame?: Frame): void;
  aim(spot: Spot): void;
}

/** Each lies about the origin, with a radius near 1. */
const OUTLINES: Record<Mark['outline'], string> = {
  circle: circle(1),
  square: 'M-.9-.9h1.8v1.8h-1.8z',
  triangle: 'M0-1.4L1.2.7H-1.2z',
  diamond: 'M0-1.3L1.3 0L0 1.3L-1.3 0z',
};
const PLUS = 'M-.5-1.8h1v1.3h1.3v1H.5v1.3h-1V.5h-1.3v-1h1.3z';

type Attributes = Record<string, string | number>;

function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
): SVGElementTagNameMap[Tag] {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  update(made, attributes);
  return made;
}

function update(node: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (node.getAttribute(name) !== String(value)) node.setAttribute(name, String(value));
  }
}

/** Reuses a layer's paths from frame to frame, so that CSS transitions can move them. */
function fill(layer: SVGGElement, paths: Attributes[]): void {
  while (layer.childElementCount > paths.length) layer.lastElementChild?.remove();
  for (const [at, path] of paths.entries())
    update(layer.children[at] ?? layer.appendChild(svg('path')), path);
}

function placed(d: string, spot: ArrayLike<number>, label?: number): Attributes {
  const colour = label === undefined ? '' : `;color:var(${label < 0 ? '--edge' : markOf(label).colour})`;
  return { d, style: `translate:${spot[0]}px ${spot[1]}px${colour}` };
}

function circle(radius: number): string {
  return `M${-radius} 0a${radius} ${radius} 0 0 0 ${2 * radius} 0a${radius} ${radius} 0 0 0 ${-2 * radius} 0`;
}

export function createBoard(): Board {
  const node = svg('svg', {
    id: 'watch-board',
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    tabindex: 0,
    role: 'application',
    'aria-label': 'Board of points',
    'aria-describedby': 'watch-keys',
  });
  node.append(svg('rect', { class: 'watch-sheet', width: WIDTH, height: HEIGHT, rx: 1 }));
  const layer = (name: string): SVGGElement => node.appendChild(svg('g', { class: `watch-${name}` }));
  const [spheres, edges, cuts, points, marked, centers, cursor] = [
    'spheres',
    'edges',
    'cuts',
    'points',
    'marked',
    'centers',
    'cursor',
  ].map(layer);

  function drawTree(spots: Spot[], tree: Film['tree'], frame?: Frame): void {
    const lines = (list: number[]): Attributes[] =>
      tree ? list.map((edge) => ({ d: `M${spots[tree.from[edge]]}L${spots[tree.to[edge]]}` })) : [];
    const cut = [...(frame?.cuts ?? [])];
    fill(edges, lines([...Array(frame?.edges ?? 0).keys()].filter((edge) => !cut.includes(edge))));
    fill(cuts, lines(cut));
  }

  return {
    node,
    draw(spots, film, frame) {
      const { labels, sphere, settled = [], centers: means = [], marked: rows = [] } = frame ?? {};
      const dots = spots.map((spot, row) => {
        const label = labels?.[row] ?? -1;
        return placed(OUTLINES[markOf(label).outline], spot, label);
      });
      fill(points, dots);
      fill(
        marked,
        rows.map((row) => placed(circle(1.8), spots[row])),
      );
      const ring = circle(film?.radius ?? 0);
      fill(spheres, [
        ...settled.map((center, label) => ({ ...placed(ring, center, label), class: 'settled' })),
        ...(sphere ? [{ ...placed(ring, sphere, settled.length), class: 'moving' }] : []),
      ]);
      const crosses = [
        ...settled,
        ...(sphere ? [sphere] : []),
        ...Array.from({ length: means.length / 2 }, (_, at) => means.slice(2 * at, 2 * at + 2)),
      ];
      fill(
        centers,
        crosses.map((center, label) => placed(PLUS, center, label)),
      );
      drawTree(spots, film?.tree, frame);
    },
    aim: (spot) => fill(cursor, [placed(`${circle(ERASER_RADIUS)}M-1 0h2M0-1v2`, spot)]),
  };
}
