import { invalid, show } from '../errors.ts';
import {
  type DecimalMark,
  groupedMark,
  isAmbiguous,
  isMissing,
  parseNumber,
  provenMark,
  ungroup,
} from './numbers.ts';
import { type Column, placeOf, type Table } from './table.ts';

function locate(table: Table, column: Column, row: number): string {
  return `${placeOf(table, row)}, column ${show(column.name)}`;
}

/** Each column's decimal mark: the one that its cells prove, else the one that the other columns do. */
function decimalMarks(table: Table, columns: Column[], grouped: (DecimalMark | undefined)[]): DecimalMark[] {
  const proven = columns.map(({ cells }, c) => grouped[c] ?? provenMark(cells));
  const agreed = new Set(proven.filter((mark) => mark !== undefined));
  return columns.map((column, c) => {
    const mark = proven[c] ?? (agreed.size === 1 ? [...agreed][0] : undefined);
    if (mark) return mark;
    // Semicolons go with decimal commas, and there a point may set off thousands.
    const row = column.cells.findIndex(
      (cell) => isAmbiguous(cell, ',') || (table.source?.delimiter === ';' && isAmbiguous(cell, '.')),
    );
    if (row < 0) return '.';
    throw invalid(
      `${locate(table, column, row)}: ${show(column.cells[row])} may have decimals or thousands; ` +
        'write the column without thousands marks, and not with exactly three decimals (or give --decimal)',
    );
  });
}

function finiteValues(table: Table, column: Column): Float64Array {
  const values = column.values as Float64Array;
  const row = values.findIndex((value) => Math.abs(value) === Infinity);
  if (row >= 0) throw invalid(`${locate(table, column, row)}: ${values[row]} is not a finite number`);
  return values;
}

/** The columns as numbers, with NaN for a missing value. Anything else in a cell is an error. */
export function readValues(table: Table, columns: Column[], decimal?: DecimalMark): Float64Array[] {
  const fault = columns.find((column) => column.fault)?.fault;
  if (fault) throw invalid(`${fault}; correct it or remove the field (or give --exclude or --columns)`);
  if (table.format === 'npy') return columns.map((column) => finiteValues(table, column));
  // Thousands marks are taken only where they cannot be a slip for the decimal mark.
  const grouped = columns.map(({ cells }) => decimal ?? groupedMark(cells));
  const marks = decimalMarks(table, columns, grouped);
  return columns.map((column, c) =>
    new Float64Array(table.rowCount).map((_, row) => {
      const cell = column.cells[row];
      const value = parseNumber(grouped[c] ? ungroup(cell, marks[c]) : cell, marks[c]);
      if (Number.isFinite(value) || isMissing(cell)) return value;
      throw invalid(
        `${locate(table, column, row)}: ${show(cell)} is not a finite number written like 1234${marks[c]}5; ` +
          'correct it or remove the column (or give --decimal, --exclude or --columns)',
      );
    }),
  );
}
