import type { MethodEntry } from '../../../src/methods/catalog/types.ts';
import { splitOptions } from '../../../src/methods/catalog/values.ts';
import { byId, element } from '../../ui/dom.ts';
import { OFFERED } from '../job/offered.ts';
import type { Job } from '../job/protocol.ts';
import { createField, type Field, type FieldOption } from './fields.ts';

export interface MethodForm {
  read(): Pick<Job, 'method' | 'options' | 'cut' | 'openLengths' | 'metric'>;
  /** Sets k, unless it is left to the data. */
  setK(k: number): void;
  /** Writes these values into those of their boxes that are still empty, and shows a k that was chosen. */
  suggest(values: Record<string, unknown>): void;
  /** A length suits one set of points under one metric, and no other. */
  clearLengths(): void;
}

const FIRST_K = 3;
/** The power mean has no default exponent, and should not open by asking for one. */
const FIRST_EXPONENT = 2;

function optionsOf({ options, metrics }: MethodEntry): FieldOption[] {
  const own = options.filter((option) => option.kind !== 'points');
  if (metrics.length < 2) return own;
  return [
    ...own,
    { name: 'metric', kind: 'choice', choices: ['automatic', ...metrics], help: 'how distance is measured' },
  ];
}

/** Builds the list of methods, and the chosen one's controls, from the method table. */
export function createMethodForm(onChange: () => void): MethodForm {
  const list = byId('method', HTMLSelectElement);
  const container = byId('options', HTMLDivElement);
  let fields: Field[] = [];
  /** Outlasts a visit to a method that takes no k. */
  let lastK: unknown = FIRST_K;

  const chosen = (): MethodEntry => OFFERED[list.selectedIndex];
  const kField = (): Field | undefined => fields.find(({ option }) => option.name === 'k');

  function showOptions(): void {
    const k = kField()?.read() ?? lastK;
    lastK = k;
    const more = element('details', {}, element('summary', {}, 'More options'));
    container.replaceChildren();
    fields = optionsOf(chosen()).map(createField);
    for (const { option, node, write } of fields) {
      const main = option.required || option.name === 'k' || option.name === 'method';
      if (option.name === 'k') write(String(k));
      if (option.name === 'exponent') write(String(FIRST_EXPONENT));
      (main ? container : more).append(node);
    }
    if (more.childElementCount > 1) container.append(more);
    byId('about', HTMLParagraphElement).textContent = `${chosen().summary}.`;
  }

  function clearLengths(): void {
    for (const { option, write } of fields) if ('length' in option) write('');
  }

  function openLengths(): Job['openLengths'] {
    const open: Job['openLengths'] = {};
    for (const { option, read } of fields) {
      if (option.required && 'length' in option && option.length && read() === undefined)
        open[option.name] = option.length;
    }
    return open;
  }

  list.append(...OFFERED.map(({ title, name }) => new Option(title, name)));
  list.addEventListener('change', () => {
    showOptions();
    onChange();
  });
  // A slider is followed as it moves; typing waits until it is finished.
  for (const type of ['input', 'change']) {
    container.addEventListener(type, ({ target }) => {
      if (target === document.getElementById('option-metric')) clearLengths();
      // A height stands in for k, until k is set again.
      if (kField()?.option.cuts && kField()?.node.contains(target as Node)) clearLengths();
      const sliding = target instanceof HTMLInputElement && target.type === 'range';
      if (sliding === (type === 'input')) onChange();
    });
  }
  showOptions();

  return {
    read() {
      const { metric, ...options } = Object.fromEntries(
        fields.map(({ option, read }) => [option.name, read()]),
      );
      if (options.method !== 'power') options.exponent = undefined;
      if (options.height !== undefined || options.criterion === 'concentration') options.k = undefined;
      return {
        method: chosen().name,
        ...splitOptions(chosen(), options),
        openLengths: openLengths(),
        metric: chosen().metrics.find((name) => name === metric),
      };
    },
    setK(k) {
      if ((kField()?.read() ?? lastK) === 'auto') return;
      lastK = k;
      kField()?.write(String(k));
    },
    suggest(values) {
      if ('k' in values && kField()?.read() === 'auto') {
        for (const text of [String(values.k), 'auto']) kField()?.write(text);
      }
      for (const { option, read, write } of fields) {
        if (option.name in values && read() === undefined) write(String(values[option.name]));
      }
    },
    clearLengths,
  };
}
