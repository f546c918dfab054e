import { givesLength, METHODS } from '../../src/catalog/methods.ts';
import type { MethodEntry } from '../../src/catalog/types.ts';
import type { Job } from '../worker/protocol.ts';
import { byId, element } from './dom.ts';
import { createField, type Field, type FieldOption } from './fields.ts';

export interface MethodForm {
  read(): Pick<Job, 'method' | 'options' | 'openLengths' | 'metric' | 'lengthGiven'>;
  setK(k: number): void;
  /** Writes these values into those of their boxes that are still empty. */
  suggest(values: Record<string, number>): void;
  /** A length suits one set of points under one metric, and no other. */
  clearLengths(): void;
}

const OFFERED = METHODS.filter(({ output }) => output === 'labels');

const FIRST_K = 3;

function optionsOf({ options, metrics }: MethodEntry): FieldOption[] {
  const own = options.filter((option) => option.kind !== 'points');
  if (metrics.length < 2) return own;
  return [...own, { name: 'metric', kind: 'choice', choices: metrics, help: 'how distance is measured' }];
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
      const main = option.required || option.name === 'k';
      if (option.name === 'k') write(String(k));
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
      const open = openLengths();
      return {
        method: chosen().name,
        options,
        openLengths: open,
        metric: chosen().metrics.find((name) => name === metric),
        lengthGiven: givesLength(chosen(), { ...options, ...open }),
      };
    },
    setK(k) {
      lastK = k;
      kField()?.write(String(k));
    },
    suggest(values) {
      for (const { option, read, write } of fields) {
        if (option.name in values && read() === undefined) write(String(values[option.name]));
      }
    },
    clearLengths,
  };
}
