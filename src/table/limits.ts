import { ForelError } from '../base/errors.ts';

/** Limits on input. A text file must fit in one string, and its cells in Node's default heap. */
export const LIMITS = {
  bytes: 500_000_000,
  'bytes when unpacked': 500_000_000,
  rows: 5_000_000,
  // Above this, the workbook reader's time grows faster than linearly.
  'rows in a sheet': 250_000,
  columns: 20_000,
  'cells of text': 25_000_000,
  numbers: 125_000_000,
};

export function checkLimit(what: keyof typeof LIMITS, count: number): void {
  if (count <= LIMITS[what]) return;
  const limit = LIMITS[what].toLocaleString('en');
  throw new ForelError('too-large', `the file passes the limit of ${limit} ${what}; use a part of it`);
}

export function checkShape(rows: number, columns: number, cells: 'cells of text' | 'numbers'): void {
  checkLimit('rows', rows);
  checkLimit('columns', columns);
  checkLimit(cells, rows * columns);
}
