import type { MethodEntry } from '../../../src/methods/catalog/types.ts';
import { splitOptions } from '../../../src/methods/catalog/values.ts';
import { byId, element } from '../../ui/dom.ts';
import { OFFERED } from '../job/offered.ts';
import type { Job } from '../job/protocol.ts';
import { createField, type Field, type FieldOption } from './fields.ts';

export interface MethodForm {
  read(): Pick<Job, 'method' | 'options' | 'cut' | 'openLengths' | 'metric'>;
  /** Sets the number beside k, which stays left to the data if it is. */
  setK(k: number): void;
  /** Writes these values into those of their boxes that are still empty. */
  suggest(values: Record<string, unknown>): void;
  /** A length suits one set of points under one metric, and no other. */
  clearLengths(): void;
  clearMetric(): void;
  /** The method, and what its controls hold. */
  toLink(): [string, string][];
  fromLink(link: URLSearchParams): void;
}

const FIRST_K = 3;
/** The power mean has no default exponent, and should not open by asking for one. */
const FIRST_EXPONENT = 2;
const AUTOMATIC = 'automatic';

function optionsOf({ options, metrics }: MethodEntry): FieldOption[] {
  // The alternatives have buttons of their own, above the plot.
  const own = options
    .filter((option) => option.kind !== 'points')
    .filter(({ name }) => name !== 'alternative');
  if (metrics.length < 2) return own;
  return [
    ...own,
    { name: 'metric', kind: 'choice', choices: [AUTOMATIC, ...metrics], help: 'how distance is measured' },
  ];
}

const linkName = ({ name }: FieldOption): string => (name === 'method' ? 'linkage' : name);

/** Builds the list of methods, and the chosen one's controls, from the method table. */
export function createMethodForm(onChange: () => void): MethodForm {
  const list = byId('method', HTMLSelectElement);
  const container = byId('options', HTMLDivElement);
  let fields: Field[] = [];
  /** These outlast a visit to a method that does not take them. */
  const last = { k: String(FIRST_K), choosesK: false, metric: AUTOMATIC };

  const chosen = (): MethodEntry => OFFERED[list.selectedIndex];
  const named = (name: string): Field | undefined => fields.find(({ option }) => option.name === name);
  /** Whether the method finds k by itself, and not through `chooseK`. */
  const findsK = (): boolean => ['cluster', 'leiden'].includes(chosen().name);

  function remember(): void {
    const k = named('k');
    if (k) last.k = byId('option-k', HTMLInputElement).value || last.k;
    if (k && 'auto' in k.option && k.option.auto) last.choosesK = k.read() === 'auto';
  }

  function showOptions(): void {
    const more = element('details', {}, element('summary', {}, 'More options'));
    container.replaceChildren();
    fields = optionsOf(chosen()).map(createField);
    for (const { option, node } of fields) {
      const main = option.required || option.cuts || option.name === 'k' || option.name === 'method';
      (main ? container : more).append(node);
    }
    if (more.childElementCount > 1) container.append(more);
    named('k')?.write(last.k);
    if (findsK() || last.choosesK) named('k')?.write('auto');
    named('exponent')?.write(String(FIRST_EXPONENT));
    named('metric')?.write(last.metric);
    const lost = last.metric !== AUTOMATIC && !chosen().metrics.some((name) => name === last.metric);
    more.open = last.metric !== AUTOMATIC;
    byId('about', HTMLParagraphElement).textContent =
      `${chosen().summary}.${lost ? ` It cannot take the ${last.metric} metric, which is set aside.` : ''}`;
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

  function setK(k: unknown): void {
    const field = named('k');
    const open = field?.read() === 'auto';
    last.k = String(k);
    field?.write(last.k);
    if (open) field.write('auto');
  }

  list.append(...OFFERED.map(({ title, name }) => new Option(title, name)));
  list.addEventListener('change', () => {
    remember();
    showOptions();
    onChange();
  });
  // A slider is followed as it moves; typing waits until it is finished.
  for (const type of ['input', 'change']) {
    container.addEventListener(type, ({ target }) => {
      if (target instanceof HTMLSelectElement && target.id === 'option-metric') {
        last.metric = target.value;
        clearLengths();
      }
      // A height stands in for k, until k is set again.
      if (named('k')?.option.cuts && named('k')?.node.contains(target as Node)) clearLengths();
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
      const open = findsK() && options.k === 'auto';
      if (open || options.height !== undefined || options.criterion === 'concentration')
        options.k = undefined;
      return {
        method: chosen().name,
        ...splitOptions(chosen(), options),
        openLengths: openLengths(),
        metric: chosen().metrics.find((name) => name === (metric ?? last.metric)),
      };
    },
    setK,
    suggest(values) {
      for (const { option, read, write } of fields) {
        if (option.name in values && read() === undefined) write(String(values[option.name]));
      }
    },
    clearLengths,
    clearMetric() {
      last.metric = AUTOMATIC;
      named('metric')?.write(AUTOMATIC);
    },
    toLink: () => [
      ['method', chosen().name],
      ...fields.flatMap(({ option, read }): [string, string][] =>
        read() === undefined ? [] : [[linkName(option), String(read())]],
      ),
    ],
    fromLink(link) {
      list.selectedIndex = Math.max(
        0,
        OFFERED.findIndex(({ name }) => name === link.get('method')),
      );
      last.metric =
        OFFERED.flatMap(({ metrics }) => metrics).find((name) => name === link.get('metric')) ?? AUTOMATIC;
      showOptions();
      for (const { option, write } of fields) {
        const text = link.get(linkName(option));
        if (text !== null) write(text);
      }
    },
  };
}
