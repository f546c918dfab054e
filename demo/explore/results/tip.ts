/** The card that shows the row under the pointer. */

import { byId, element } from '../../ui/dom.ts';
import type { Pointed } from '../plot/plot.ts';
import type { Shown } from '../state/state.ts';
import type { Files } from './file-worker.ts';
import { clusterName, swatch } from './swatch.ts';

const GAP = 14;
const FEW_CELLS = 12;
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

export async function showRow(
  files: Files,
  { job, outcome: { scene } }: Shown,
  pointed: Pointed,
): Promise<void> {
  const { point, pinned } = pointed;
  tip.classList.toggle('pinned', pinned);
  if (point === wanted) return;
  wanted = point;
  const { place, cells, nearest } = await files.row(job, point);
  if (point !== wanted) return;
  const label = scene.labels[point];
  const lines = nearest.map((text, at) => [at === 0 ? 'Nearest rows' : '', text]);
  // The cells of a very wide row would push these out of sight.
  lines.splice(cells.length > FEW_CELLS ? lines.length : 0, 0, ...cells);
  tip.replaceChildren(
    element('p', {}, swatch(scene, label), element('strong', {}, clusterName(label)), ` · ${place}`),
    element(
      'dl',
      {},
      ...lines.flatMap(([name, text]) => [
        element('dt', { title: name }, name),
        element('dd', { title: text }, text),
      ]),
    ),
  );
  tip.hidden = ring.hidden = false;
  if (tip.scrollHeight > tip.clientHeight)
    tip.firstElementChild?.append(element('small', { className: 'hint' }, ' · click, then scroll'));
  moveTo(pointed);
}
