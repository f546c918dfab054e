/** Why a column is not a measurement. */
import { words } from '../columns.ts';
import { amountOf, isMissing, looksNumeric } from '../numbers.ts';
import { type Column, NEARLY_ALL, type Table, tally, unnamed } from '../table.ts';
import { hasFewLevels } from './levels.ts';
import { withoutGaps } from './spread.ts';

export type Reason =
  | 'empty'
  | 'mostly empty'
  | 'text'
  | 'category'
  | 'date'
  | 'identifier'
  | 'target'
  | 'row number'
  | 'constant'
  | 'not a coordinate'
  | 'beside a vector';

/**
 * Names that mark an integer column as an identifier or label, matched by their last word. `INDEX` matches whole names.
 */
const CODE =
  /(^| )(ids?|uid|key|code|zip\d?|zipcode|postal|post(al)?code|plz|fips|geoid|sku|ean|isbn|phone|no|nr|number)$/;
const CLASS = /(^| )(date|label|class|cluster( \d+)?)$/;
/** The whole name of a column that holds the answer, whatever its values. */
const TARGET =
  /^((true|target|class) )?(target|label|class|outcome|churn|ground truth|cluster( \d+)?)s?( names?)?$/;
const INDEX =
  /^(#|index|idx|row( ?names?)?|(row|user|customer|object)id|unnamed 0|index level \d|(id|date) .*)$/;
/** Words that mark a name as a quantity whatever its last word is, as in "lines of code". */
const QUANTITY = /(^| )(per|of|in|num|n|count|total|mean|avg|average) /;
const DATE = /(^| )(date|datetime|timestamp)( |$)|(created|updated) at$/;
/**
 * Matches the part of a name such as "orders to date" or "days since start date" that would make a quantity look like a
 * date.
 */
const UP_TO_DATE = / (to|since|until|till|before|after) (.* )?date( |$)/;
const COMPACT_DATE = /^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$/;
/** Matches an integer, also as 12.0 (as pandas writes them in a column with gaps) or with grouped digits. */
const WHOLE = /^[-+']?(\d+([.,]0)?|\d{1,3}([,'’\s]\d{3})+)$/;
/** The fewest rows in which rising integers count as row numbers. In fewer, a measurement could rise by chance. */
const LEAST_NUMBERED_ROWS = 10;

/** The numbers of a column, before their decimal mark is known. */
interface RoughNumbers {
  /** The number of cells that are not missing. */
  present: number;
  /** The values, with NaN for a cell that is not a plain number. */
  numbers: Float64Array;
  whole: boolean;
  padded: boolean;
  constant: boolean;
}

function sharesUnit(cells: readonly string[]): boolean {
  const [[unit, count]] = tally(cells.map((cell) => amountOf(cell)?.unit));
  return unit !== undefined && count >= NEARLY_ALL * cells.length;
}

/** A rough reading of the column as numbers. Undefined for a column of text. */
function roughNumbers(column: Column): RoughNumbers | undefined {
  const { values } = column;
  if (values) {
    const numbers = withoutGaps(values);
    const constant = numbers.every((value) => value === numbers[0]);
    return {
      present: numbers.length,
      numbers,
      whole: numbers.every(Number.isInteger),
      padded: false,
      constant,
    };
  }
  const present = column.cells.filter((cell) => !isMissing(cell));
  const spelt: string[] = [];
  const others: string[] = [];
  for (const cell of present)
    (looksNumeric(cell) || /^-?inf(inity)?$/i.test(cell) ? spelt : others).push(cell);
  // Distinct values are compared too, so that one frequent placeholder word does not turn measurements into text.
  const wordy = spelt.length < others.length && new Set(spelt).size <= new Set(others).size;
  if (wordy && !sharesUnit(others)) return undefined;
  const counted = wordy ? present : spelt;
  const whole = counted.every((cell) => WHOLE.test(cell));
  const numbers = new Float64Array(counted.length).map((_, at) =>
    Number(whole ? counted[at].replace(/,0$|[,'’\s]/g, '') : counted[at].replace(',', '.')),
  );
  return {
    present: present.length,
    numbers,
    whole,
    padded: whole && counted.some((cell) => /^'?0\d{2}/.test(cell)),
    constant: present.every((cell) => cell === present[0] || Number(cell) === Number(present[0])),
  };
}

/** 'identifier' or 'date', if the column's name and values show that it is one. */
function reasonInName(full: string, { numbers, whole, padded }: RoughNumbers): Reason | undefined {
  const name = full.replace(UP_TO_DATE, ' ').trim();
  if (DATE.test(name) && numbers.every((value) => value >= (whole ? 1e4 : 1e8))) return 'date';
  if (!whole) return undefined;
  // A column such as Partner_No that holds only 0 and 1 is a yes/no flag, not an identifier.
  const coded = CODE.test(name) && numbers.some((value) => value !== 0 && value !== 1);
  if (padded || INDEX.test(name) || ((coded || CLASS.test(name)) && !QUANTITY.test(name)))
    return 'identifier';
  const years = name === 'year' && numbers.every((value) => value >= 1500 && value < 2100);
  return years || numbers.every((value) => COMPACT_DATE.test(String(value))) ? 'date' : undefined;
}

/**
 * Whether the numbers rise as identifiers do: nearly always by one or, in the table's `first` numeric column, without a
 * large jump. A sorted measurement rises too, so in the second case they must also be so dense that a measurement would
 * have ties, or lie within a tenth of a large number.
 */
function countsUp(numbers: Float64Array, first: () => boolean): boolean {
  const count = numbers.length - 1;
  let [ones, least, most] = [0, Infinity, 0];
  for (let at = 0; at < count; at++) {
    const step = numbers[at + 1] - numbers[at];
    if (step <= 0) return false;
    if (step === 1) ones++;
    [least, most] = [Math.min(least, step), Math.max(most, step)];
  }
  if (ones >= 0.8 * count) return true;
  const range = numbers[count] - numbers[0];
  const expectedTies = count ** 2 / (2 * range);
  const unlikely = (expectedTies >= 4 && least < most) || (numbers[0] >= 1e4 && range < numbers[0] / 10);
  return unlikely && most < Math.max(range / 5, (3 * range) / count) && first();
}

function isRowNumber(own: Column, { numbers, whole }: RoughNumbers, { columns, format }: Table): boolean {
  if (!whole) return false;
  const first = own.name === unnamed(0) && format !== 'npy';
  // pandas and R leave their index without a name.
  if (first && columns.some((column) => !(column.vector ?? column.name).startsWith('column '))) return true;
  const enough = numbers.length >= LEAST_NUMBERED_ROWS;
  return enough
    ? countsUp(numbers, () => columns.find(roughNumbers) === own)
    : first && numbers.every((value, at) => value === at + numbers[0] && value <= at + 1);
}

export function isTarget({ name, vector }: Column): boolean {
  return vector === undefined && TARGET.test(words(name));
}

/**
 * Why the column is not a measurement, or undefined if it is one. `fills` says that gaps will be filled, which rules
 * out a mostly empty column.
 */
export function reasonToLeaveOut(table: Table, column: Column, fills: boolean): Reason | undefined {
  const { name, vector, fault } = column;
  if (vector !== undefined && fault) return undefined;
  if (column.temporal) return 'date';
  const rough = roughNumbers(column);
  if (!rough) return hasFewLevels(column) ? 'category' : 'text';
  if (rough.present === 0) return 'empty';
  if (isTarget(column)) return 'target';
  const reason = reasonInName(words(vector ?? name), rough);
  // A vector is used whole, or not at all.
  if (vector !== undefined) return reason === 'identifier' ? reason : undefined;
  if (reason) return reason;
  if (fills && 2 * rough.present < table.rowCount) return 'mostly empty';
  if (isRowNumber(column, rough, table)) return 'row number';
  return rough.constant ? 'constant' : undefined;
}
