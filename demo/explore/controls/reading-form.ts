/** The controls that turn a table into points. */
import { byId, element, onClick } from '../../ui/dom.ts';
import type { Columns, Reading } from '../job/protocol.ts';
import { createFormatForm } from './format-form.ts';

export interface ReadingForm {
  read(): Reading;
  /** Sets every control, without calling `onChange`. */
  write(reading: Reading): void;
  /** Lists a table's columns. Those in use are ticked, unless the user has made a choice. */
  offer(columns: Columns): void;
}

/** `onChange` is told whether the change was to the file's format. */
export function createReadingForm(onChange: (ofFormat: boolean) => void): ReadingForm {
  const list = byId('columns', HTMLElement);
  const scale = byId('scale', HTMLSelectElement);
  const weights = byId('weights', HTMLSelectElement);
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
  scale.addEventListener('change', () => onChange(false));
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
      format: format.read(),
    }),
    write(reading) {
      columns = reading.columns;
      mass = reading.weights;
      scale.value = reading.scale ?? 'auto';
      format.write(reading.format ?? {});
    },
    offer({ offered: names, used, single }) {
      // Making the boxes again would take the focus from them.
      if (JSON.stringify(names) !== JSON.stringify(offered)) {
        offered = names;
        list.replaceChildren(
          ...names.map((name) => element('label', {}, element('input', { type: 'checkbox' }), name)),
        );
        weights.replaceChildren(new Option('None', ''), ...single.map((name) => new Option(name, name)));
      }
      weights.value = mass ?? '';
      tick(columns ?? used);
    },
  };
}
