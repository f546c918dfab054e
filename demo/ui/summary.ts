import { markOf } from '../../src/describe/marks.ts';
import type { Engine, Outcome, Stage } from '../worker/protocol.ts';
import { byId, element } from './dom.ts';
import { count, duration, figure, inWords } from './format.ts';

type Fact = [name: string, value: string, detail?: string];

const LISTED_CLUSTERS = 20;

function figureFacts({ figures, scene }: Outcome): Fact[] {
  const { objective, optimal, ...others } = figures;
  const facts = Object.entries(others).map(
    ([name, value]): Fact => [
      inWords(name),
      typeof value === 'number' ? figure(value) : value ? 'yes' : 'no',
    ],
  );
  if (typeof objective !== 'number') return facts;
  const proof = optimal ? 'proved best' : 'best found';
  return [
    [
      scene.tree ? 'F' : 'Objective',
      figure(objective) + (optimal === undefined ? '' : `, ${proof}`),
      scene.tree && 'The clusters’ mean edge lengths, less the cut lengths. Lower is better.',
    ],
    ...facts,
  ];
}

function timeFact(stages: Stage[]): Fact {
  const total = stages.reduce((sum, { milliseconds, reused }) => sum + (reused ? 0 : milliseconds), 0);
  const parts = stages.map(
    ({ name, milliseconds, reused }) => `${name} ${duration(milliseconds)}${reused ? ' (reused)' : ''}`,
  );
  return ['Time', duration(total), parts.length > 1 ? parts.join(', ') : undefined];
}

function backendFact({ backend, adapter, fallback }: Engine): Fact {
  if (backend === 'webgpu') {
    return ['Backend', adapter?.software ? 'WebGPU, software adapter' : 'WebGPU', adapter?.name];
  }
  return ['Backend', fallback ? 'CPU, as WebGPU is unavailable' : 'CPU', fallback];
}

function factNodes([name, value, detail]: Fact): HTMLElement[] {
  return [element('dt', {}, name), element('dd', {}, value, detail ? element('small', {}, detail) : '')];
}

function sizeRow(label: number, size: number, largest: number): HTMLElement {
  const { colour, outline } = markOf(label);
  const bar = element('span', { className: 'bar' });
  bar.style.width = `${(100 * size) / largest}%`;
  const row = element(
    'li',
    {},
    element('span', { className: `swatch ${outline}` }),
    element('span', {}, label < 0 ? 'Noise' : `Cluster ${label}`),
    bar,
    element('span', { className: 'size' }, count(size)),
  );
  row.style.setProperty('--mark', `var(${colour})`);
  return row;
}

function sizeRows({ sizes, scene }: Outcome): HTMLElement[] {
  const noise = sizes.reduce((rest, size) => rest - size, scene.labels.length);
  const listed = Array.from(sizes.slice(0, LISTED_CLUSTERS));
  const largest = Math.max(noise, ...listed);
  const rows = listed.map((size, label) => sizeRow(label, size, largest));
  const unlisted = sizes.length - listed.length;
  if (unlisted > 0) rows.push(element('li', { className: 'hint' }, `and ${count(unlisted, 'more cluster')}`));
  if (noise > 0) rows.push(sizeRow(-1, noise, largest));
  return rows;
}

function showCaption({ title, dimensions, scene, sizes }: Outcome): void {
  const points = count(scene.labels.length, 'point');
  byId('source', HTMLElement).replaceChildren(
    element('strong', {}, title),
    ` · ${points} in ${count(dimensions, 'dimension')}`,
  );
  byId('plot', HTMLElement).ariaLabel = `${title}: ${points} in ${count(sizes.length, 'cluster')}`;
  byId('x-axis', HTMLElement).textContent = scene.axes[0];
  byId('y-axis', HTMLElement).textContent = scene.axes[1];
  byId('key-tree', HTMLElement).hidden = !scene.tree;
  byId('key-cut', HTMLElement).hidden = !scene.tree?.cuts.length;
  byId('key-center', HTMLElement).hidden = !scene.centers;
}

/** Writes all the text that describes a result. */
export function showSummary(outcome: Outcome): void {
  const facts = [...figureFacts(outcome), timeFact(outcome.stages), backendFact(outcome.engine)];
  byId('facts', HTMLElement).replaceChildren(...facts.flatMap(factNodes));
  byId('sizes', HTMLElement).replaceChildren(...sizeRows(outcome));
  byId('notes', HTMLElement).replaceChildren(...outcome.notes.map((note) => element('li', {}, note)));
  showCaption(outcome);
}
