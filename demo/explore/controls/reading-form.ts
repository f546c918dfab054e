/** The controls that turn a table into points. */
import { byId, element, onClick } from '../../ui/dom.ts';
import type { ColumnEntry, Reading } from '../job/protocol.ts';
import { createFormatForm } from './format-form.ts';

export interface ReadingForm {
  read(): Reading;
  /** Sets every control, without calling `onChange`. */
  write(reading: Reading): void;
  /** Lists a table's columns. Those in use are ticked, unless the user has made a choice. */
  offer(columns: ColumnEntry[], maySwap?: boolean): void;
}

/** `onChange` is told whether the change was to the file's format. */
export function createReadingForm(onChange: (ofFormat: boolean) => void): ReadingForm {
  const list = byId('columns', HTMLElement);
  const scale = byId('scale', HTMLSelectElement);
  const weights = byId('weights', HTMLSelectElement);
  const missing = byId('missing', HTMLSelectElement);
  const swap = byId('swap', HTMLInputElement);
  let offered: string[] = [];
  let columns: string[] | undefined;
  let mass: string | undefined;

  const boxes = (): HTMLInputElement[] => Array.from(list.querySelectorAll('input'));
  function tick(names: string[]): void {
    const ticked = new Set(names);
    for (const [at, box] of boxes().entries()) box.checked = ticked.has(offered[at]);
  }
  function choose(names: string[] | undefined): void {
    columns = names;
    if (names) tick(names);
    onChange(false);
  }

  list.addEventListener('change', () => {
    const ticked = boxes().flatMap(({ checked }, at) => (checked ? offered[at] : []));
    // A column is a feature or the weights, never both.
    if (mass !== undefined && ticked.includes(mass)) mass = undefined;
    choose(ticked);
  });
  onClick('no-columns', () => choose([]));
  onClick('usual-columns', () => choose(undefined));
  for (const control of [scale, missing, swap]) control.addEventListener('change', () => onChange(false));
  weights.addEventListener('change', () => {
    mass = weights.value || undefined;
    choose(columns?.filter((name) => name !== mass));
  });
  const format = createFormatForm(() => {
    // The columns may get other names.
    columns = mass = undefined;
    onChange(true);
  });

  return {
    read: () => ({
      columns,
      weights: mass,
      scale: scale.value as Reading['scale'],
      missing: missing.value === 'skip' ? 'skip' : undefined,
      swap: swap.checked,
      format: format.read(),
    }),
    write(reading) {
      columns = reading.columns;
      mass = reading.weights;
      scale.value = reading.scale ?? 'auto';
      missing.value = reading.missing ?? 'fill';
      swap.checked = Boolean(reading.swap);
      format.write(reading.format ?? {});
    },
    offer(entries, maySwap = swap.checked) {
      const names = entries.map(({ name }) => name);
      // Making the boxes again would take the focus from them.
      if (JSON.stringify(names) !== JSON.stringify(offered)) {
        offered = names;
        list.replaceChildren(
          ...names.map((name) =>
            element(
              'label',
              { title: name },
              element('input', { type: 'checkbox' }),
              element('span', {}, name),
              element('small', {}),
            ),
          ),
        );
      }
      for (const [at, box] of boxes().entries())
        box.disabled = entries[at].kind === 'text' && !entries[at].used;
      for (const [at, note] of list.querySelectorAll('small').entries())
        note.textContent = entries[at].treatment;
      const numbers = entries.filter(({ kind }) => kind === 'number');
      weights.replaceChildren(new Option('None', ''), ...numbers.map(({ name }) => new Option(name, name)));
      weights.value = mass ?? '';
      swap.disabled = !maySwap;
      tick(columns ?? entries.filter(({ used }) => used).map(({ name }) => name));
    },
  };
}
