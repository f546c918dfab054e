import { select } from 'd3-selection';
import { counted } from '../../../src/table/describe/figures.ts';
import { markOf } from '../../../src/table/describe/marks.ts';
import { byId } from '../../ui/dom.ts';
import { rounded } from '../../ui/format.ts';
import type { Branches, Outcome } from '../job/protocol.ts';

/** A cluster's colour stops at the cut, and what lies above is grey. */
function strokesOf({ branches, cut }: Branches): { path: string; colour: string }[] {
  return branches.flatMap(({ x, height, parentX, parentHeight, label }) => {
    const from = (start: number): string => `M${x} ${1 - start}V${1 - parentHeight}H${parentX}`;
    if (label === undefined) return { path: from(height), colour: '--edge' };
    const { colour } = markOf(label);
    if (parentHeight <= cut) return { path: from(height), colour };
    return [
      { path: from(cut), colour: '--edge' },
      { path: `M${x} ${1 - height}V${1 - cut}`, colour },
    ];
  });
}

export function showDendrogram({ dendrogram, result }: Outcome): void {
  byId('dendrogram', HTMLElement).hidden = !dendrogram;
  if (!dendrogram) return;
  const { cut, top, leaves } = dendrogram;
  select('#branches')
    .selectAll('path')
    .data(strokesOf(dendrogram))
    .join('path')
    .attr('d', ({ path }) => path)
    .style('stroke', ({ colour }) => `var(${colour})`);
  select('#cut-line').attr('d', `M0 ${1 - cut}H1`);
  const part = leaves < result.labels.length ? ` The last ${counted(leaves - 1, 'merge')} are drawn.` : '';
  byId('dendrogram-note', HTMLElement).textContent =
    `Dendrogram, cut at height ${rounded(cut * top)} of ${rounded(top)}.${part}`;
}
