import { counted, rounded } from '../../../src/table/describe/figures.ts';
import { byId, element } from '../../ui/dom.ts';
import { duration, inWords } from '../../ui/format.ts';
import type { Engine, Outcome, Stage } from '../job/protocol.ts';

type Fact = [name: string, value: string, detail?: string];

function figureFacts({ figures, scene }: Outcome): Fact[] {
  const { objective, optimal, byRows: _, ...others } = figures;
  const facts = Object.entries(others).map(
    ([name, value]): Fact => [
      name === 'bic' ? 'BIC' : inWords(name),
      typeof value === 'number' ? rounded(value) : value ? 'yes' : 'no',
    ],
  );
  if (typeof objective !== 'number') return facts;
  const proof = optimal ? 'proved best' : 'best found';
  return [
    [
      scene.tree ? 'F' : 'Objective',
      rounded(objective) + (optimal === undefined ? '' : `, ${proof}`),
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
  if (fallback) return ['Backend', 'CPU, as WebGPU is unavailable', fallback];
  if (!adapter) return ['Backend', 'CPU'];
  const why = adapter.software ? 'WebGPU has only a software adapter here' : 'WebGPU is kept for larger jobs';
  return ['Backend', 'CPU', `${why} (${adapter.name})`];
}

function factNodes([name, value, detail]: Fact): HTMLElement[] {
  return [element('dt', {}, name), element('dd', {}, value, detail ? element('small', {}, detail) : '')];
}

function showCaption({ title, dimensions, distances, scene, result }: Outcome): void {
  const points = counted(scene.labels.length, 'point');
  byId('source', HTMLElement).replaceChildren(
    element('strong', {}, title),
    distances ? ` · distances between ${points}` : ` · ${points} in ${counted(dimensions, 'dimension')}`,
  );
  const axes = scene.axes.flatMap((axis) => axis.title || []).join(' and ');
  byId('plot', HTMLElement).ariaLabel =
    `${title}: ${points} in ${counted(result.sizes.length, 'cluster')}, by ${axes}`;
  byId('key-tree', HTMLElement).hidden = !scene.tree;
  byId('key-cut', HTMLElement).hidden = !scene.tree?.cuts.length;
  byId('key-center', HTMLElement).hidden = !scene.centers;
}

/** Writes a result's figures, notes and caption. */
export function showSummary(outcome: Outcome): void {
  const facts = [...figureFacts(outcome), timeFact(outcome.stages), backendFact(outcome.engine)];
  byId('reason', HTMLElement).textContent = outcome.reason ?? '';
  byId('facts', HTMLElement).replaceChildren(...facts.flatMap(factNodes));
  byId('notes', HTMLElement).replaceChildren(...outcome.notes.map((note) => element('li', {}, note)));
  showCaption(outcome);
}
