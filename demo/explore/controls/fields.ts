/** The controls of a method's options. */
import { element } from '../../ui/dom.ts';
import { capitalised, inWords } from '../../ui/format.ts';
import type { FieldOption } from '../state/settings.ts';

type Control = HTMLInputElement | HTMLSelectElement;

export interface Field {
  node: HTMLElement;
  /** `found` is the value that the last run took, which is shown where the user left the choice to it. */
  show(text: string, found?: string): void;
}

/** The slider's end. The box beside it takes any k. */
const SLIDER_MAX = 20;

/** The control in which the user is typing. A run that ends meanwhile must not write over it. */
let typing: HTMLElement | null = null;
for (const type of ['input', 'change', 'focusout']) {
  const listener = (event: Event): void => {
    if (event instanceof InputEvent) typing = event.target as HTMLElement;
    else if (event.target === typing) typing = null;
  };
  addEventListener(type, listener, { capture: true });
}

/** Leaving the control makes it report its text. */
export function finishTyping(): void {
  typing?.blur();
}

/** Shows a setting's text in its control. A list that lacks the text shows its first choice, the default. */
export function fill(control: Control, text = ''): void {
  if (control instanceof HTMLSelectElement) {
    control.value = text;
    if (control.selectedIndex < 0) control.selectedIndex = 0;
  } else if (control.type === 'checkbox') control.checked = text === 'true';
  else if (control !== typing && control.value !== text) {
    control.value = text;
    // The user may be about to type, and the keys should replace this text.
    if (control === document.activeElement) control.select();
  }
}

export function onText(control: Control, action: (text: string) => void): void {
  control.addEventListener('change', () =>
    action(control.type === 'checkbox' ? String((control as HTMLInputElement).checked) : control.value),
  );
}

function labelled(option: FieldOption, input: Control, control: HTMLElement = input): HTMLElement {
  input.id = `option-${option.name}`;
  const help = element('span', { id: `${input.id}-help`, className: 'hint' }, capitalised(option.help));
  input.setAttribute('aria-describedby', help.id);
  const label = element('label', { htmlFor: input.id }, inWords(option.name));
  return element('div', { className: 'option' }, label, control, help);
}

function kField(option: FieldOption, set: (text: string) => void): Field {
  const box = element('input', { type: 'number', min: '1' });
  const slider = element('input', { type: 'range', min: '1', max: `${SLIDER_MAX}`, ariaLabel: option.help });
  const auto = element('input', { type: 'checkbox', id: 'auto-k' });
  onText(box, set);
  slider.addEventListener('input', () => set(slider.value));
  auto.addEventListener('change', () => set(auto.checked ? 'auto' : box.value));
  const title = 'auto' in option && option.auto ? 'Try each k, and keep the best' : 'Find k from the data';
  const toggle = element('label', { className: 'auto', title }, auto, 'auto');
  return {
    node: labelled(option, box, element('div', { className: 'slider' }, slider, box, toggle)),
    show(text, found) {
      auto.checked = text === 'auto';
      fill(box, found ?? text);
      if (box.value) slider.value = box.value;
    },
  };
}

function controlOf(option: FieldOption): Control {
  if (option.kind === 'flag') return element('input', { type: 'checkbox' });
  if (option.kind === 'choice')
    return element('select', {}, ...option.choices.map((each) => new Option(each)));
  // A number input would refuse "Infinity" and "10 km".
  return element('input', { type: 'text', placeholder: String(option.default ?? '') });
}

export function createField(option: FieldOption, set: (text: string) => void): Field {
  if (option.name === 'k') return kField(option, set);
  const control = controlOf(option);
  onText(control, set);
  return { node: labelled(option, control), show: (text, found) => fill(control, text || found) };
}
