import { givesLength, METHODS } from '../../src/catalog/methods.ts';
import type { MethodEntry } from '../../src/catalog/types.ts';
import type { Job } from '../worker/protocol.ts';
import { byId, element } from './dom.ts';
import { createField, type Field, type FieldOption } from './fields.ts';

export interface MethodForm {
  read(): Pick<Job, 'method' | 'options' | 'metric' | 'lengthGiven'>;
  setK(k: number): void;
}

const OFFERED = METHODS.filter(({ output }) => output === 'labels');

/** What an option holds at first. A required one needs an entry, or its method opens by asking for it. */
const STARTING_VALUES: Readonly<Record<string, number>> = { k: 3 };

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

  const chosen = (): MethodEntry => OFFERED[list.selectedIndex];
  const kField = (): Field | undefined => fields.find(({ option }) => option.name === 'k');

  function showOptions(): void {
    const starting: Record<string, unknown> = {
      ...STARTING_VALUES,
      k: kField()?.read() ?? STARTING_VALUES.k,
    };
    const more = element('details', {}, element('summary', {}, 'More options'));
    container.replaceChildren();
    fields = optionsOf(chosen()).map(createField);
    for (const { option, node, write } of fields) {
      const main = option.required || option.name === 'k';
      if (main) write(String(starting[option.name] ?? ''));
      (main ? container : more).append(node);
    }
    if (more.childElementCount > 1) container.append(more);
    byId('about', HTMLParagraphElement).textContent = `${chosen().summary}.`;
  }

  list.append(...OFFERED.map(({ title, name }) => new Option(title, name)));
  list.addEventListener('change', () => {
    showOptions();
    onChange();
  });
  // A slider is followed as it moves; typing waits until it is finished.
  for (const type of ['input', 'change']) {
    container.addEventListener(type, ({ target }) => {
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
      return {
        method: chosen().name,
        options,
        metric: chosen().metrics.find((name) => name === metric),
        lengthGiven: givesLength(chosen(), options),
      };
    },
    setK: (k) => kField()?.write(String(k)),
  };
}
