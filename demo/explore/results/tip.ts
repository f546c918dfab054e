/** The card that shows the row under the pointer. */

import { counted } from '../../../src/table/describe/figures.ts';
import { byId, element } from '../../ui/dom.ts';
import type { Job } from '../job/protocol.ts';
import type { Pointed } from '../plot/plot.ts';
import { fileWorker } from './file-worker.ts';
import { clusterName, swatch } from './swatch.ts';

const GAP = 14;
const tip = byId('tip', HTMLElement);
const ring = byId('ring', HTMLElement);
let wanted: number | undefined;

/** Beside the point, on whichever side has room, and within the frame. */
function moveTo({ x, y }: Pointed): void {
  const frame = tip.parentElement as HTMLElement;
  const { offsetWidth: width, offsetHeight: height } = tip;
  const left = x + GAP + width < frame.clientWidth ? x + GAP : x - GAP - width;
  // Where neither side has, it goes below the point and not over it.
  const top = left < 0 ? y + GAP : Math.min(y - GAP, frame.clientHeight - height);
  tip.style.translate = `${Math.round(Math.max(0, left))}px ${Math.round(Math.max(0, top))}px`;
  ring.style.translate = `${x}px ${y}px`;
}

export function hideRow(): void {
  wanted = undefined;
  tip.hidden = ring.hidden = true;
}

export async function showRow(job: Job, labels: Int32Array, pointed: Pointed): Promise<void> {
  const { point } = pointed;
  if (point === wanted) return;
  wanted = point;
  const { place, cells, unlisted } = await fileWorker().row(job, point);
  if (point !== wanted) return;
  tip.replaceChildren(
    element('p', {}, swatch(labels[point]), element('strong', {}, clusterName(labels[point])), ` · ${place}`),
    element('dl', {}, ...cells.flatMap(([name, text]) => [element('dt', {}, name), element('dd', {}, text)])),
    unlisted > 0 ? element('p', { className: 'hint' }, `and ${counted(unlisted, 'more column')}`) : '',
  );
  tip.hidden = ring.hidden = false;
  moveTo(pointed);
}
