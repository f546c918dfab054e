/** Finds rows of totals, which would be far outliers. They are detected by their values, so in any language. */
import { type Table, tally } from '../table.ts';

/** The relative tolerance of a sum, since totals are often computed before the cells are rounded. */
const TOLERANCE = 0.005;
/**
 * The fewest terms, over all columns, that must add up in an unlabelled total. A short sum such as 1 + 2 = 3 may be
 * chance.
 */
const LEAST_TERMS = 8;
const TOTAL = /^(grand )?(totals?|sum):?$/i;

/** The running sum of one column over some rows. */
interface Sum {
  total: number;
  terms: number;
  greatest: number;
}

const noSums = (columns: readonly unknown[]): Sum[] =>
  columns.map(() => ({ total: 0, terms: 0, greatest: 0 }));

function addRow(sums: Sum[], columns: readonly Float64Array[], row: number): void {
  for (let c = 0; c < sums.length; c++) {
    const value = columns[c][row];
    if (!value) continue;
    sums[c].total += value;
    sums[c].terms++;
    sums[c].greatest = Math.max(sums[c].greatest, Math.abs(value));
  }
}

/** Whether the row has these sums in half of its cells or more. The rest may be means or rates. */
function holdsSums(
  columns: readonly Float64Array[],
  row: number,
  sums: Sum[],
  labelled: () => boolean,
): boolean {
  let [filled, equal, terms] = [0, 0, 0];
  for (let c = 0; c < sums.length; c++) {
    const value = columns[c][row];
    // In sparse counts, most columns agree on 0.
    if (Number.isNaN(value) || (value === 0 && sums[c].total === 0)) continue;
    filled++;
    if (Math.abs(value - sums[c].total) > TOLERANCE * Math.abs(value)) continue;
    equal++;
    if (Math.abs(value) > sums[c].greatest && sums[c].terms > 1) terms += sums[c].terms;
  }
  return terms > 0 && 2 * equal >= filled && (terms >= LEAST_TERMS || labelled());
}

/** The rows that sum the block above them, and the one that sums all the others, wherever it stands. */
export function findTotals(table: Table, columns: readonly Float64Array[]): number[] {
  // A cell such as "Total" marks a row only if it is unique in its column.
  const labelled = (row: number) => (): boolean =>
    table.columns.some((column) => {
      const cells = column.values ? [] : column.cells;
      return TOTAL.test(cells[row] ?? '') && cells.indexOf(cells[row]) === cells.lastIndexOf(cells[row]);
    });
  const subtotals = new Set<number>();
  let block = noSums(columns);
  for (let row = 0; row < table.rowCount; row++) {
    if (holdsSums(columns, row, block, labelled(row))) {
      subtotals.add(row);
      block = noSums(columns);
    } else addRow(block, columns, row);
  }
  // Real subtotals continue to the table's end. A single match is the grand total, or chance.
  const last = [...subtotals].at(-1) ?? 0;
  if (subtotals.size < 2 || last < 0.9 * table.rowCount - 3) subtotals.clear();

  // The grand total is the greatest in the most columns.
  const tops = columns.map((values) => {
    let top = -1;
    for (let row = 0; row < values.length; row++) {
      if (Math.abs(values[row]) > Math.abs(values[top] ?? 0) && !subtotals.has(row)) top = row;
    }
    return top;
  });
  const grand = tally(tops.filter((top) => top >= 0))
    .slice(0, 3)
    .map(([row]) => row)
    .find((candidate) => {
      const others = noSums(columns);
      for (let row = 0; row < table.rowCount; row++) {
        if (row !== candidate && !subtotals.has(row)) addRow(others, columns, row);
      }
      return holdsSums(columns, candidate, others, labelled(candidate));
    });
  return [...subtotals, ...(grand === undefined ? [] : [grand])].sort((a, b) => a - b);
}
