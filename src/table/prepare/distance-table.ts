/** A square table of distances, which is known by its shape, its labels and its zero diagonal. */
import { identity, pick, where } from '../../base/arrays.ts';
import { invalid, show } from '../../base/errors.ts';
import { fold } from '../columns.ts';
import { isMissing, looksNumeric } from '../numbers.ts';
import type { Column, Table } from '../table.ts';
import { readValues } from '../values.ts';
import type { Features } from './features.ts';
import type { FeatureOptions } from './options.ts';

/** The two halves of a table may differ by this share, through rounding. */
const ROUNDING = 1e-6;

const holdsNumbers = (column: Column): boolean =>
  column.values !== undefined || column.cells.every((cell) => looksNumeric(cell) || isMissing(cell));

/** R puts an X before a number, and a dot for a space, in the names of columns alone. */
const bare = (name: string): string => fold(name).replace(/^x(?=\d)|[^\p{L}\d]/gu, '');

/** The rows that hold distances, and the column of each. */
interface Square {
  rows: Int32Array;
  columns: Column[];
  labelled: boolean;
}

/** Labels pair rows with columns in any order, and leave out such others as totals. Without them the whole must be square. */
function squareOf({ columns, rowCount }: Table): Square | undefined {
  if (rowCount > 2 * columns.length) return undefined;
  const byName = new Map(columns.map((column) => [bare(column.name), column]));
  byName.delete('');
  for (const labels of columns.filter(
    (column, c) => c === 0 || (column.vector === undefined && !holdsNumbers(column)),
  )) {
    const named = labels.cells.map((label) => byName.get(bare(label)));
    const rows = where(rowCount, (row) => named[row] !== undefined && named[row] !== labels).slice();
    const paired = Array.from(rows, (row) => named[row] as Column);
    if (rows.length >= Math.max(2, rowCount / 2) && new Set(paired).size === rows.length)
      return { rows, columns: paired, labelled: true };
  }
  const numeric = columns.slice(holdsNumbers(columns[0]) ? 0 : 1);
  const isSquare = rowCount >= 3 && numeric.length === rowCount && numeric.every(holdsNumbers);
  return isSquare ? { rows: identity(rowCount), columns: numeric, labelled: false } : undefined;
}

/**
 * Its points are the rows of distances, which serve to draw and describe them. One half may be empty. A choice of
 * columns or of a metric makes it an ordinary table.
 */
export function distanceFeatures(table: Table, options: FeatureOptions): Features | undefined {
  const square =
    (options.columns ?? options.metric ?? options.exclude ?? options.recipe) ? undefined : squareOf(table);
  if (!square) return undefined;
  const { rows, columns, labelled } = square;
  const size = rows.length;
  const cellsOf = (column: Column): Column => ({
    name: column.name,
    literal: column.literal,
    values: column.values && pick(column.values, rows),
    cells: Array.from(rows, (row) => column.cells[row]),
  });
  const own = columns.map(cellsOf);
  if (
    own.some(
      ({ cells }, c) => /[1-9]/.test(cells[c].replace(/e.*/i, '')) || (!labelled && isMissing(cells[c])),
    )
  )
    return undefined;
  const part = { ...table, rowCount: size, lines: Array.from(rows, (row) => table.lines[row]) };
  const variables = readValues(part, own, options.decimal);

  const data = new Float64Array(size * size);
  const condensed = new Float64Array((size * (size - 1)) / 2);
  for (let i = 0, at = 0; i < size; i++) {
    for (let j = i + 1; j < size; j++) {
      const [above, below] = [variables[j].values[i], variables[i].values[j]];
      const length = Number.isNaN(above) ? below : above;
      if (!(length >= 0) || Math.abs(above - below) > ROUNDING * length) {
        if (!labelled) return undefined;
        const found =
          length >= 0
            ? `${above} one way and ${below} the other`
            : Number.isNaN(length)
              ? 'missing'
              : 'negative';
        throw invalid(
          `it is a table of distances, but that between ${show(columns[i].name)} and ${show(columns[j].name)} is ${found}; correct it (or give --metric euclidean)`,
        );
      }
      condensed[at++] = data[i * size + j] = data[j * size + i] = length;
    }
  }
  const names = columns.map(({ name }) => name);
  return {
    points: { data, dimensions: size, prepared: true },
    distances: { condensed, size },
    metric: 'euclidean',
    rows,
    columns: names,
    notes: [
      ...table.notes,
      `Read a table of the distances between ${size} rows${size < table.rowCount ? `, and skipped ${table.rowCount - size} that have no column` : ''}; --metric euclidean takes its rows as points.`,
    ],
    recipe: { metric: 'euclidean', columns: names },
    variables: variables.map((variable, c) => {
      const values = new Float64Array(table.rowCount).fill(Number.NaN);
      for (const [i, row] of rows.entries()) values[row] = data[c * size + i];
      return { ...variable, column: columns[c], values };
    }),
  };
}
