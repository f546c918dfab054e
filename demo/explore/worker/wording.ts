/** The command's messages, in the page's terms. */
import { inWords } from '../../ui/format.ts';
import { OFFERED } from '../job/offered.ts';

const COLUMNS = 'tick or untick columns under “Columns”';
const format = (control: string): string => `set “${control}” under “Weights and format”`;

/** What does each flag's work here. */
const CONTROLS: Readonly<Record<string, string>> = {
  columns: COLUMNS,
  exclude: COLUMNS,
  categories: COLUMNS,
  missing: 'set “Gaps”',
  scale: 'set “Scaling”',
  metric: 'set “Metric” under “More options”',
  header: format('First line'),
  'no-header': format('First line'),
  skip: format('Lines to skip'),
  delimiter: format('Delimiter'),
  decimal: format('Decimal mark'),
  encoding: format('Encoding'),
  records: format('JSON rows field'),
  sheet: format('Workbook sheet'),
};

const CODE_NAMES = new Set(OFFERED.flatMap(({ options }) => options.map(({ name }) => name)));

/** A note, less its closing advice about flags. */
export function withoutFlags(note: string): string {
  return note.replace(/; --[^;]+\.$/, '.');
}

/** An error, with controls in place of flags, of options' names in code, and of advice to edit the file. */
export function namingControls(message: string): string {
  return message
    .replace('a condensed matrix', 'a table of distances')
    .replace(/; leave it out$/, `; ${COLUMNS}`)
    .replace(/(?:; [^;"]*|\s*\([^;"()]*)--[^;"]*$/, (advice) => {
      const controls = Array.from(advice.matchAll(/--([a-z-]+)/g), ([, flag]) => CONTROLS[flag] ?? []).flat();
      return controls.length > 0 ? `; ${[...new Set(controls)].join(', or ')}` : '';
    })
    .replace(/"[^"]*"|^\w\w+(?= must)|\b[a-z]+[A-Z]\w*/g, (word) =>
      CODE_NAMES.has(word) ? `“${inWords(word)}”` : word,
    );
}
