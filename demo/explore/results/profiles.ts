/** The table of each cluster's means. */
import { figure } from '../../../src/table/describe/figures.ts';
import type { ColumnStats } from '../../../src/table/describe/profiles.ts';
import type { Spread } from '../../../src/table/prepare/spread.ts';
import { byId, element } from '../../ui/dom.ts';
import type { Outcome } from '../job/protocol.ts';
import { clusterName, swatch } from './swatch.ts';

/** A bar is full at this many standard deviations from the mean of all rows. */
const FULL_SHIFT = 2;

/** Writes a column's values to the third digit of its spread. */
function formatFor({ mean, deviation }: Spread): (value: number) => string {
  const step = (deviation || Math.abs(mean) || 1) / 100;
  return (value) => (Number.isNaN(value) ? '–' : figure(value, step));
}

function shiftBar(shift: number): HTMLElement {
  const reach = 50 * Math.min(1, Math.abs(shift) / FULL_SHIFT);
  const bar = element('span', { className: 'shift' });
  bar.style.setProperty('--from', `${shift < 0 ? 50 - reach : 50}%`);
  bar.style.setProperty('--reach', `${reach}%`);
  return bar;
}

export function showProfiles({
  profile: { columns, overall, clusters, topics },
  dimensions,
  scene,
}: Outcome): void {
  byId('profiles-part', HTMLElement).hidden = topics;
  const formats = overall.map(formatFor);
  const cell = ({ mean, deviation, shift }: Spread & Partial<ColumnStats>, column: number): HTMLElement =>
    element(
      'td',
      {},
      formats[column](mean),
      element('small', {}, ` ± ${formats[column](deviation)}`),
      shift === undefined ? '' : shiftBar(shift),
    );
  const head = ['Cluster', ...columns].map((name) => element('th', { scope: 'col' }, name));
  const rows = clusters.map(({ label, stats }) =>
    element(
      'tr',
      {},
      element('th', { scope: 'row' }, swatch(scene, label), clusterName(label)),
      ...stats.map(cell),
    ),
  );
  byId('profiles', HTMLTableElement).replaceChildren(
    element('thead', {}, element('tr', {}, ...head)),
    element('tbody', {}, ...rows),
    element(
      'tfoot',
      {},
      element('tr', {}, element('th', { scope: 'row' }, 'All rows'), ...overall.map(cell)),
    ),
  );
  byId('profiles-more', HTMLElement).textContent =
    dimensions > columns.length ? `These ${columns.length} of the ${dimensions} columns differ most.` : '';
}
