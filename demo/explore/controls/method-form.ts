/** The list of methods, and the chosen one's options, built from the method table. */
import type { MethodEntry } from '../../../src/methods/catalog/types.ts';
import { byId, element } from '../../ui/dom.ts';
import { OFFERED, offered } from '../job/offered.ts';
import { type FieldOption, nameOf, optionsOf, requestOf, textOf } from '../state/settings.ts';
import type { State } from '../state/state.ts';
import type { Dispatch } from '../state/update.ts';
import { createField, type Field, onText } from './fields.ts';

function fieldOptions(method: MethodEntry): FieldOption[] {
  const choices = ['automatic', ...method.metrics];
  const metric: FieldOption = { name: 'metric', kind: 'choice', choices, help: 'how distance is measured' };
  return method.metrics.length < 2 ? optionsOf(method) : [...optionsOf(method), metric];
}

/** The value that the last run took for an option that was left to the data. */
function foundFor({ sources, chosen, shown }: State, name: string): string | undefined {
  const { settings } = sources[chosen];
  const { options, cut, openLengths } = requestOf(settings);
  const outcome = shown?.key === chosen && shown.job.method === settings.method ? shown.outcome : undefined;
  if (name === 'k') {
    const open = typeof (cut ?? options).k !== 'number' && textOf(settings, name) !== '';
    return open ? String(outcome?.result.sizes.length || settings.usualK) : undefined;
  }
  const length = outcome?.suggested[name];
  if (length === undefined || !(name in openLengths)) return undefined;
  return outcome?.metric === 'haversine' && length >= 1000 ? `${length / 1000} km` : String(length);
}

export function createMethodForm(dispatch: Dispatch): (state: State) => void {
  const list = byId('method', HTMLSelectElement);
  const backend = byId('backend', HTMLSelectElement);
  const container = byId('options', HTMLDivElement);
  const setter = (name: string) => (text: string) => dispatch({ type: 'set', name, text });
  let built: { method: MethodEntry; fields: [name: string, Field][] } | undefined;

  /** "More options" starts open if one of them is set. */
  function build(method: MethodEntry, textFor: (name: string) => string): NonNullable<typeof built> {
    const more = element('details', {}, element('summary', {}, 'More options'));
    container.replaceChildren();
    const fields = fieldOptions(method).map((option): [string, Field] => {
      const name = nameOf(option);
      const field = createField(option, setter(name));
      const main = option.required || option.cuts || name === 'k' || name === 'linkage';
      (main ? container : more).append(field.node);
      more.open ||= !main && name !== 'exponent' && textFor(name) !== '';
      return [name, field];
    });
    if (more.childElementCount > 1) container.append(more);
    return { method, fields };
  }

  list.append(...OFFERED.map(({ title, name }) => new Option(title, name)));
  onText(list, setter('method'));
  onText(backend, setter('backend'));

  return (state) => {
    const { settings } = state.sources[state.chosen];
    const { metric = '' } = settings.shared;
    const method = offered(settings.method);
    const textFor = (name: string): string => (name === 'metric' ? metric : textOf(settings, name));
    if (built?.method !== method) built = build(method, textFor);
    for (const [name, field] of built.fields) field.show(textFor(name), foundFor(state, name));
    list.value = method.name;
    backend.value = state.backend;
    const lost = metric && !method.metrics.some((name) => name === metric);
    byId('about', HTMLParagraphElement).textContent =
      `${method.summary}.${lost ? ` It cannot take the ${metric} metric, which is set aside.` : ''}`;
  };
}
