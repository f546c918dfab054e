/** The controls that say how a file is written, for when its content leaves that open. */
import type { ReadOptions } from '../../../src/table/read.ts';
import { byId, element } from '../../ui/dom.ts';

interface Setting {
  title: string;
  /** By their titles. Without them the value is typed, and `parse` reads it. */
  choices?: Record<string, unknown>;
  parse?(text: string): unknown;
}

const SETTINGS: Readonly<Record<keyof ReadOptions, Setting>> = {
  header: { title: 'First line', choices: { Names: true, Data: false } },
  skip: { title: 'Lines to skip', parse: Number },
  delimiter: {
    title: 'Delimiter',
    choices: { Comma: ',', Semicolon: ';', Tab: '\t', Bar: '|', Spaces: ' ' },
  },
  decimal: { title: 'Decimal mark', choices: { Point: '.', Comma: ',' } },
  encoding: { title: 'Encoding' },
  records: { title: 'JSON rows field' },
  sheet: { title: 'Workbook sheet' },
};

export interface FormatForm {
  read(): ReadOptions;
  write(format: ReadOptions): void;
}

export function createFormatForm(onChange: () => void): FormatForm {
  const container = byId('format', HTMLElement);
  const controls = Object.entries(SETTINGS).map(([name, { title, choices, parse = String }]) => {
    const input = choices
      ? element(
          'select',
          {},
          new Option('Automatic', ''),
          ...Object.keys(choices).map((text) => new Option(text)),
        )
      : element('input', { type: name === 'skip' ? 'number' : 'text', min: '0', placeholder: 'Automatic' });
    input.id = `format-${name}`;
    container.append(element('label', {}, title, input));
    return { name: name as keyof ReadOptions, input, choices, parse };
  });
  container.addEventListener('change', onChange);

  return {
    read: () =>
      Object.fromEntries(
        controls
          .filter(({ input }) => input.value !== '')
          .map(({ name, input: { value }, choices, parse }) => [
            name,
            choices ? choices[value] : parse(value),
          ]),
      ),
    write(format) {
      for (const { name, input, choices = {} } of controls) {
        const choice = Object.keys(choices).find((title) => choices[title] === format[name]);
        input.value = choice ?? String(format[name] ?? '');
      }
    },
  };
}
