/** The settings that say how a file is written, for when its content leaves that open. */
import type { ReadOptions } from '../../../src/table/read.ts';

interface FormatSetting {
  title: string;
  /** The values, by their titles. A setting without choices is typed. */
  choices?: Record<string, unknown>;
}

export const FORMAT: Readonly<Record<keyof ReadOptions, FormatSetting>> = {
  header: { title: 'First line', choices: { Names: true, Data: false } },
  skip: { title: 'Lines to skip' },
  delimiter: {
    title: 'Delimiter',
    choices: { Comma: ',', Semicolon: ';', Tab: '\t', Bar: '|', Spaces: ' ' },
  },
  decimal: { title: 'Decimal mark', choices: { Point: '.', Comma: ',' } },
  encoding: { title: 'Encoding' },
  records: { title: 'JSON rows field' },
  sheet: { title: 'Workbook sheet' },
};

export function formatOf(texts: Partial<Record<string, string>>): ReadOptions {
  const given = Object.entries(FORMAT).flatMap(([name, { choices }]) => {
    const text = texts[name];
    return text ? [[name, choices ? choices[text] : name === 'skip' ? Number(text) : text]] : [];
  });
  return Object.fromEntries(given);
}
