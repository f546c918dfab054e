/** From columns of cells to columns of numbers. */
import { invalid, show } from '../base/errors.ts';
import { type Evidence, weighMarks } from './marks.ts';
import {
  amountOf,
  type DecimalMark,
  isCurrency,
  isMissing,
  isPlain,
  parseNumber,
  ungroup,
} from './numbers.ts';
import { type Column, placeOf, type Table, tally } from './table.ts';

export interface Numbers {
  /** NaN is a missing value. */
  values: Float64Array;
  /** What the cells have beside their digits, such as $ or kg. */
  unit?: string;
  /** The decimal mark, where it was read from text. */
  decimal?: DecimalMark;
}

interface ColumnDigits extends Evidence {
  digits: string[];
  unit?: string;
}

function locate(table: Table, column: Column, row: number): string {
  return `${placeOf(table, row)}, column ${show(column.name)}`;
}

/**
 * Strips the column's unit from its cells, and refuses mixed units. Only a currency may be omitted in some cells: 950
 * beside 1.2k is an error.
 */
function stripUnit(table: Table, column: Column): { digits: string[]; unit?: string } {
  const { cells } = column;
  if (cells.every((cell) => isPlain(cell, '.') || isMissing(cell))) return { digits: cells };
  const amounts = cells.map(amountOf);
  const units = tally(amounts.flatMap((amount) => (amount && amount.digits !== '0' ? amount.unit : [])));
  const [[commonest] = ['']] = units;
  const unit = commonest || (units.find(([each]) => isCurrency(each))?.[0] ?? '');
  const digits = amounts.map((amount, row) => {
    if (!amount) return cells[row];
    const fits = amount.unit === unit || amount.digits === '0' || (amount.unit === '' && isCurrency(unit));
    if (fits) return amount.digits;
    throw invalid(
      `${locate(table, column, row)}: ${show(cells[row])} stands among numbers ${unit ? `in ${show(unit)}` : 'with no unit'}; ` +
        'give them all one unit (or give --exclude or --columns)',
    );
  });
  return { digits, unit: unit || undefined };
}

/**
 * The decimal mark that the column proves, else the one `known` from elsewhere, else a safe assumption. Undefined if it
 * stays ambiguous.
 */
function chooseMark(spelt: ColumnDigits, usual: DecimalMark, known?: DecimalMark): DecimalMark | undefined {
  const { proven, open, likeThousands, unit = '' } = spelt;
  if (proven || !open) return proven ?? known ?? '.';
  if (known) return likeThousands && known === open.mark ? undefined : known;
  if (likeThousands || isCurrency(unit)) return open.mark === usual ? undefined : usual;
  return open.mark === '.' && usual === '.' ? '.' : undefined;
}

function finiteValues(table: Table, column: Column, values: Float64Array): Float64Array {
  const row = values.findIndex((value) => Math.abs(value) === Infinity);
  if (row >= 0) throw invalid(`${locate(table, column, row)}: ${values[row]} is not a finite number`);
  return values;
}

/**
 * Parses the columns as numbers; a cell that is neither a number nor missing is an error. `earlier` has the decimal
 * marks of a model's training file, which decide where the new rows are ambiguous.
 */
export function readValues(
  table: Table,
  columns: readonly Column[],
  given?: DecimalMark,
  earlier: readonly (DecimalMark | undefined)[] = [],
): Numbers[] {
  const fault = columns.find((column) => column.fault)?.fault;
  if (fault) throw invalid(`${fault}; correct it or remove the field (or give --exclude or --columns)`);
  // Semicolons go with decimal commas.
  const usual = table.source?.delimiter === ';' ? ',' : '.';
  const spellings = columns.map((column): ColumnDigits | undefined => {
    if (column.values) return undefined;
    const stripped = stripUnit(table, column);
    return { ...stripped, ...weighMarks(stripped.digits, usual) };
  });
  const proofs = new Set(spellings.flatMap((spelt, c) => (columns[c].literal ? [] : (spelt?.proven ?? []))));
  const agreed = proofs.size === 1 ? [...proofs][0] : undefined;

  return columns.map((column, c) => {
    const spelt = spellings[c];
    if (!spelt) return { values: finiteValues(table, column, column.values as Float64Array) };
    const { digits, unit, open } = spelt;
    const mark = column.literal ? '.' : (given ?? chooseMark(spelt, usual, agreed ?? earlier[c]));
    if (!mark) {
      const row = open?.row ?? 0;
      throw invalid(
        `${locate(table, column, row)}: ${show(column.cells[row])} leaves it open whether ${show(open?.mark)} marks decimals or thousands; ` +
          'write the column without thousands marks, and not with exactly three decimals (or give --decimal)',
      );
    }
    const grouped = given !== undefined || !spelt.maySlip || isCurrency(unit ?? '');
    const values = new Float64Array(table.rowCount).map((_, row) => {
      const cell = digits[row];
      let value = parseNumber(cell, mark);
      if (Number.isNaN(value) && (grouped || /['’\s]/.test(cell)))
        value = parseNumber(ungroup(cell, mark), mark);
      if (Number.isFinite(value) || isMissing(cell)) return value;
      throw invalid(
        `${locate(table, column, row)}: ${show(column.cells[row])} is not a finite number written like 1234${mark}5; ` +
          'correct it or remove the column (or give --decimal, --exclude or --columns)',
      );
    });
    const sure = !column.literal && (given ?? spelt.proven ?? agreed ?? open) !== undefined;
    return { values, unit, decimal: sure ? mark : undefined };
  });
}
