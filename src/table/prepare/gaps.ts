/** Missing values (gaps): which cells count as one, how they are filled, and which rows are skipped. */
import { identity } from '../../base/arrays.ts';
import { invalid, show } from '../../base/errors.ts';
import type { Metric } from '../../base/types.ts';
import type { ColumnScale } from '../../model/recipe.ts';
import { listNames } from '../columns.ts';
import { isSheetError } from '../numbers.ts';
import { placeOf, type Table, tally } from '../table.ts';
import { neutralValue } from './scale.ts';
import { withoutGaps } from './spread.ts';
import { findTotals } from './totals.ts';
import { columnsOf, type Variable } from './variables.ts';

/** The most columns, or spreadsheet errors, that a note lists. */
const MAX_NAMES_IN_NOTE = 3;

const hasGap = ({ values }: Variable, row: number): boolean => Number.isNaN(values[row]);

/** Replaces each variable's `codes` with NaN, and adds a note on the codes and spreadsheet errors that were found. */
export function blankCodes(variables: readonly Variable[], notes: string[], advice = ''): Variable[] {
  const [numbers, errors] = [new Set<number>(), new Set<string>()];
  const met = new Set<Variable>();
  const blanked = variables.map((variable) => {
    const { column, values, codes } = variable;
    if (!column.values && values.includes(NaN)) {
      for (const [row, cell] of column.cells.entries()) {
        if (!hasGap(variable, row) || !isSheetError(cell)) continue;
        errors.add(cell);
        met.add(variable);
      }
    }
    if (!codes) return variable;
    const blank = (value: number): number => {
      if (!codes.includes(value)) return value;
      numbers.add(value);
      met.add(variable);
      return NaN;
    };
    return { ...variable, values: values.map(blank) };
  });
  if (met.size > 0) {
    const found = [...numbers, ...[...errors].slice(0, MAX_NAMES_IN_NOTE).map((cell) => show(cell))].join(
      ', ',
    );
    notes.push(
      `Took ${found} for a gap, in ${listNames(columnsOf([...met]), MAX_NAMES_IN_NOTE)}${numbers.size > 0 ? advice : ''}.`,
    );
  }
  return blanked;
}

/** The value that fills a gap. Hamming and Jaccard test for equality, so a mean would match no row. */
export function fillOf(metric: Metric, values: Float64Array, scale?: ColumnScale): number {
  if (metric === 'jaccard') return 0;
  if (metric !== 'hamming') return neutralValue(values, scale);
  const counts = tally(withoutGaps(values));
  // In a column of ticks and blanks, a blank means no.
  return counts.length === 1 && counts[0][0] === 1 && values.includes(NaN) ? 0 : counts[0][0];
}

function withoutTotals(table: Table, variables: readonly Variable[], notes: string[]): Int32Array {
  const summed = variables.filter(({ column, level }) => level === undefined && column.vector === undefined);
  const totals = new Set(
    findTotals(
      table,
      summed.map(({ values }) => values),
    ),
  );
  if (totals.size > 0) {
    const [first] = totals;
    const more = totals.size > 1 ? `, and ${totals.size - 1} more` : '';
    notes.push(`Skipped ${placeOf(table, first)}, a row of totals${more}.`);
  }
  return identity(table.rowCount).filter((row) => !totals.has(row));
}

/**
 * Drops zero rows under cosine, and constant rows under correlation. If all rows are such, they are kept for the method
 * to refuse.
 */
function withDirections(
  rows: Int32Array,
  variables: readonly Variable[],
  metric: Metric,
  notes: string[],
): Int32Array {
  if (metric !== 'cosine' && metric !== 'correlation') return rows;
  const kept = rows.filter((row) => {
    const level = metric === 'cosine' ? 0 : variables[0].values[row];
    return variables.some(({ values }) => values[row] !== level);
  });
  if (kept.length === 0 || kept.length === rows.length) return rows;
  const fault = metric === 'cosine' ? 'all 0' : 'constant';
  notes.push(
    `Skipped ${rows.length - kept.length} of ${rows.length} rows that are ${fault}, and so have no ${metric}.`,
  );
  return kept;
}

/** The features, and for each whether its gaps are filled. */
interface GapPolicy {
  variables: Variable[];
  filled: boolean[];
  metric: Metric;
}

/**
 * The rows to cluster. Skips rows of totals, rows that the metric cannot measure, blank rows, and rows with a gap that
 * cannot be filled. `centred` says that scaling will subtract the mean, so that a zero or constant row can be measured.
 */
export function chooseRows(
  table: Table,
  { variables, filled, metric }: GapPolicy,
  weights: Variable[],
  centred: boolean,
  notes: string[],
): Int32Array {
  const candidates = withoutTotals(table, variables, notes);
  const needed = [...variables.filter((_, c) => !filled[c]), ...weights].filter(({ values }) =>
    values.includes(NaN),
  );
  const isBlank = (row: number): boolean => variables.every((each) => hasGap(each, row));
  const isComplete = (row: number): boolean => !needed.some((each) => hasGap(each, row)) && !isBlank(row);
  const gapsIn = (some: Variable[], among: Int32Array): string =>
    listNames(columnsOf(some.filter((each) => among.some((row) => hasGap(each, row)))), MAX_NAMES_IN_NOTE);

  const complete = candidates.filter(isComplete);
  const skipped = candidates.filter((row) => !isComplete(row));
  if (complete.length === 0)
    throw invalid(`every row has a missing value, in ${gapsIn([...variables, ...weights], skipped)}`);
  const rows = centred ? complete : withDirections(complete, variables, metric, notes);
  const gappy = variables.filter(({ values }, c) => filled[c] && values.includes(NaN));
  const mended = rows.filter((row) => gappy.some((each) => hasGap(each, row)));

  const sentences: string[] = [];
  if (skipped.length > 0) {
    const cause = skipped.every(isBlank)
      ? 'that have no values'
      : `for a gap in ${gapsIn([...needed, ...(skipped.some(isBlank) ? variables : [])], skipped)}`;
    sentences.push(`Skipped ${skipped.length} of ${table.rowCount} rows ${cause}.`);
  }
  if (mended.length > 0) {
    const fill = metric === 'jaccard' ? '0' : metric === 'hamming' ? 'the usual value' : 'the mean';
    const count = skipped.length > 0 ? mended.length : `${mended.length} of ${table.rowCount} rows`;
    sentences.push(`Filled gaps in ${count} with ${fill}; --missing skip leaves such rows out.`);
  }
  if (sentences.length > 0) notes.push(sentences.join(' '));
  return rows;
}
