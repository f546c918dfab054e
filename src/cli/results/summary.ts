/** `--summary`: a CSV table with a row for each cluster. */
import Papa from 'papaparse';
import type { Input } from '../input/load.ts';
import { printable } from '../process/messages.ts';
import type { Cluster } from './overview.ts';

const BEFORE = ['cluster', 'size'];
const AFTER = ['central_rows'];
/** Text that a spreadsheet would run. One set to semicolons splits a cell there, quoted or not. */
const FORMULA = /(^|;)(?=[\s"]*[-+=@＝＋－＠])/g;

function heading(name: string): string {
  return printable(name.replace(/\s+/g, ' ')).replace(FORMULA, "$1'");
}

export function summaryText({ columns, rows }: Input, clusters: readonly Cluster[]): string {
  const taken = columns.some((name) => [...BEFORE, ...AFTER].includes(name.toLowerCase()));
  const fields = [...BEFORE, ...columns.map((name) => heading(taken ? `center_${name}` : name)), ...AFTER];
  const data = clusters.map(({ label, members, center, central }) => [
    label,
    members.length,
    // The last digits are the noise of scaling and back.
    ...columns.map((_, c) => center && Number(center[c].toPrecision(15))),
    central.map((point) => rows[point] + 1).join(' '),
  ]);
  const text = Papa.unparse([fields, ...data], { newline: '\n' });
  // Without a byte-order mark, Excel reads other letters in a legacy encoding.
  return `${/\P{ASCII}/u.test(text) ? '\uFEFF' : ''}${text}\n`;
}
