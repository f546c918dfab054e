import type { ChoiceOption, FlagOption, NumberOption } from '../../../src/methods/catalog/types.ts';
import { element } from '../../ui/dom.ts';
import { capitalised, inWords } from '../../ui/format.ts';

/** The kinds of option that the page has a control for. */
export type FieldOption = NumberOption | ChoiceOption | FlagOption;

export interface Field {
  option: FieldOption;
  node: HTMLElement;
  /** `undefined` leaves the choice to the library. */
  read(): unknown;
  write(text: string): void;
}

/** The slider's end. The box beside it takes any k. */
const SLIDER_MAX = 20;

function field(
  option: FieldOption,
  input: HTMLInputElement | HTMLSelectElement,
  read: Field['read'],
  control: HTMLElement = input,
): Field {
  input.id = `option-${option.name}`;
  const help = element('span', { id: `${input.id}-help`, className: 'hint' }, capitalised(option.help));
  input.setAttribute('aria-describedby', help.id);
  const label = element('label', { htmlFor: input.id }, inWords(option.name));
  return {
    option,
    node: element('div', { className: 'option' }, label, control, help),
    read,
    write(text) {
      input.value = text;
      if (input instanceof HTMLSelectElement) input.selectedIndex = Math.max(0, input.selectedIndex);
      else input.checked = text === 'true';
      input.dispatchEvent(new Event('input'));
    },
  };
}

/** Text that is no number goes to the library as typed, and its message names the option and the text. */
function readNumber({ value }: HTMLInputElement): unknown {
  if (value.trim() === '') return undefined;
  return Number.isNaN(Number(value)) ? value : Number(value);
}

function sliderField(option: NumberOption): Field {
  const min = String(option.min ?? 1);
  const box = element('input', { type: 'number', min });
  const slider = element('input', { type: 'range', min, max: String(SLIDER_MAX), ariaLabel: option.help });
  slider.addEventListener('input', () => {
    box.value = slider.value;
  });
  box.addEventListener('input', () => {
    if (box.value) slider.value = box.value;
  });
  const auto = element('input', { type: 'checkbox', id: 'auto-k' });
  // Setting k takes the choice back.
  for (const input of [slider, box]) {
    input.addEventListener('input', () => {
      auto.checked = false;
    });
  }
  auto.disabled = Boolean(option.required) && !option.auto;
  const title = option.auto ? 'Try each k, and keep the best' : 'Find k from the data';
  const toggle = element('label', { className: 'auto', title }, auto, 'auto');
  const control = element('div', { className: 'slider' }, slider, box, toggle);
  const plain = field(option, box, () => (auto.checked ? 'auto' : readNumber(box)), control);
  return {
    ...plain,
    write(text) {
      if (text === 'auto') auto.checked = !auto.disabled;
      else plain.write(text);
    },
  };
}

export function createField(option: FieldOption): Field {
  if (option.kind === 'flag') {
    const box = element('input', { type: 'checkbox' });
    return field(option, box, () => box.checked || undefined);
  }
  if (option.kind === 'choice') {
    const select = element('select', {}, ...option.choices.map((choice) => new Option(choice)));
    return field(option, select, () => (select.selectedIndex === 0 ? undefined : select.value));
  }
  if (option.name === 'k') return sliderField(option);
  // A number input would refuse "Infinity".
  const box = element('input', { type: 'text', placeholder: String(option.default ?? '') });
  return field(option, box, () => readNumber(box));
}
