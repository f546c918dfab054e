import { select } from 'd3-selection';
import { byId } from '../../ui/dom.ts';
import type { Outcome } from '../job/protocol.ts';
import { markIn } from '../job/scene.ts';

export function showDendrogram({ dendrogram, scene }: Outcome): void {
  byId('dendrogram', HTMLElement).hidden = !dendrogram;
  if (!dendrogram) return;
  select('#branches')
    .selectAll('path')
    .data(dendrogram.strokes)
    .join('path')
    .attr('d', ({ path }) => path)
    .style('stroke', ({ label }) => `var(${label === undefined ? '--edge' : markIn(scene, label).colour})`);
  select('#cut-line').attr('d', dendrogram.cut);
  byId('dendrogram-note', HTMLElement).textContent = dendrogram.caption;
}
