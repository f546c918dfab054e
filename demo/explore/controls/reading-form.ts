/** The controls that turn a table into points. */
import { byId, element, onClick } from '../../ui/dom.ts';
import { offered } from '../job/offered.ts';
import { FORMAT } from '../state/format.ts';
import { formatted, type State } from '../state/state.ts';
import type { Dispatch } from '../state/update.ts';
import { fill, onText } from './fields.ts';

function formatControls(): [string, HTMLInputElement | HTMLSelectElement][] {
  return Object.entries(FORMAT).map(([name, { title, choices }]) => {
    const options = Object.keys(choices ?? {}).map((text) => new Option(text));
    const control = choices
      ? element('select', {}, new Option('Automatic', ''), ...options)
      : element('input', { type: name === 'skip' ? 'number' : 'text', min: '0', placeholder: 'Automatic' });
    control.id = `format-${name}`;
    byId('format', HTMLElement).append(element('label', {}, title, control));
    return [name, control];
  });
}

function tickBox(name: string): HTMLElement {
  const box = element('input', { type: 'checkbox', value: name });
  return element('label', { title: name }, box, element('span', {}, name), element('small', {}));
}

export function createReadingForm(dispatch: Dispatch): (state: State) => void {
  const list = byId('columns', HTMLElement);
  const weights = byId('weights', HTMLSelectElement);
  const swap = byId('swap', HTMLInputElement);
  const [scale, missing] = ['scale', 'missing'].map((id) => byId(id, HTMLSelectElement));
  const controls = [...Object.entries({ scale, missing, weights, swap }), ...formatControls()];
  const boxes = (): HTMLInputElement[] => Array.from(list.querySelectorAll('input'));

  for (const [name, control] of controls) onText(control, (text) => dispatch({ type: 'set', name, text }));
  list.addEventListener('change', () =>
    dispatch({ type: 'tick', columns: boxes().flatMap(({ checked, value }) => (checked ? value : [])) }),
  );
  onClick('no-columns', () => dispatch({ type: 'tick', columns: [] }));
  onClick('usual-columns', () => dispatch({ type: 'tick', columns: undefined }));

  return (state) => {
    const { settings, columns: { entries, maySwap } = { entries: [] } } = state.sources[state.chosen];
    const names = entries.map(({ name }) => name);
    // Making the boxes again would take the focus from them.
    if (JSON.stringify(names) !== JSON.stringify(boxes().map(({ value }) => value)))
      list.replaceChildren(...names.map(tickBox));
    const ticked = settings.columns && new Set(settings.columns);
    const notes = list.querySelectorAll('small');
    for (const [at, box] of boxes().entries()) {
      const { name, kind, used, treatment } = entries[at];
      box.checked = ticked?.has(name) ?? used;
      box.disabled = kind === 'distances' || (kind === 'text' && !used);
      notes[at].textContent = treatment;
    }
    const numbers = entries.flatMap(({ kind, name }) => (kind === 'number' ? name : []));
    // A link may name weights that the table lacks. They are listed, so that None can take them away.
    const masses = new Set(numbers.concat(settings.shared.weights ?? []));
    weights.replaceChildren(new Option('None', ''), ...Array.from(masses, (name) => new Option(name, name)));
    weights.disabled = !offered(settings.method).weights;
    swap.disabled = !maySwap && !settings.shared.swap;

    const { file, settings: ofFormat } = state.sources[formatted(state)];
    for (const [name, control] of controls)
      fill(control, (name in FORMAT ? ofFormat : settings).shared[name]);
    const owner = byId('format-owner', HTMLElement);
    owner.hidden = !file || formatted(state) === state.chosen;
    owner.textContent = `The format of ${file?.name}, which could not be read`;
  };
}
