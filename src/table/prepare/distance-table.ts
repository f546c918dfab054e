/** Detects and reads a square table of distances or similarities, by its shape, labels and diagonal. */
import { identity, pick, where } from '../../base/arrays.ts';
import { invalid, show } from '../../base/errors.ts';
import { fold } from '../columns.ts';
import { isMissing, looksNumeric } from '../numbers.ts';
import type { Column, Table } from '../table.ts';
import { readValues } from '../values.ts';
import type { Features } from './features.ts';
import type { FeatureOptions } from './options.ts';
import { pairColumns } from './pairs.ts';
import { withoutGaps } from './spread.ts';

/** The two halves of a table may differ by this share of its greatest value, through rounding. */
const ROUNDING = 1e-6;
/** The relative tolerance for a constant diagonal (as a share of each column's range) and for detecting symmetry. */
const TOLERANCE = 0.01;
/** The fewest rows at which symmetry counts as evidence. A smaller table of points may be symmetric by chance. */
const LEAST_SYMMETRIC = 4;

const holdsNumbers = (column: Column): boolean =>
  column.values !== undefined || column.cells.every((cell) => looksNumeric(cell) || isMissing(cell));

/**
 * Normalises a name to match rows with columns. In column names only, R puts X before a number and turns spaces into
 * dots.
 */
const bare = (name: string): string => fold(name).replace(/^x(?=\d)|[^\p{L}\d]/gu, '');

/** The rows that hold distances, and the column of each. */
interface Square {
  rows: Int32Array;
  columns: Column[];
  labelled: boolean;
}

/**
 * Finds the square part of the table. Labels pair rows with columns in any order, and unpaired ones such as totals are
 * left out. Without labels the whole table must be square.
 */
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

function greatestOf(matrix: Float64Array[]): number {
  return matrix.reduce((most, values) => withoutGaps(values).reduce((a, b) => Math.max(a, b), most), 0);
}

/** Whether each cell of the diagonal is missing, or is nearly `level` for the range of its column. */
function diagonalIs(level: number, matrix: Float64Array[]): boolean {
  return matrix.every((values, c) => {
    const range = withoutGaps(values).reduce((most, value) => Math.max(most, Math.abs(value - level)), 0);
    return !(Math.abs(values[c] - level) > TOLERANCE * range);
  });
}

/**
 * Whether the matrix is symmetric where both triangles have values. A constant off-diagonal, as in one-hot rows, does
 * not count.
 */
function isSymmetric(matrix: Float64Array[]): boolean {
  const agree = matrix.every((values, c) =>
    values.every((value, row) => !(Math.abs(value - matrix[row][c]) > TOLERANCE * Math.abs(value))),
  );
  const others = matrix.flatMap((values, c) =>
    [...new Set(withoutGaps(values.filter((_, row) => row !== c)))].slice(0, 2),
  );
  return agree && matrix.length >= LEAST_SYMMETRIC && new Set(others).size > 1;
}

/** The diagonal's value, if it is constant and is the greatest in the matrix, as for similarities. */
function fullSimilarity(matrix: Float64Array[]): number | undefined {
  const top = greatestOf(matrix);
  return top > 0 && diagonalIs(top, matrix) ? top : undefined;
}

function refusePairs(table: Table): void {
  const ends = pairColumns(table);
  if (!ends) return;
  throw invalid(
    `it is a list of pairs, of ${show(ends[0].name)} and ${show(ends[1].name)}; pivot it into a square table of distances (or give --columns, to cluster the pairs themselves)`,
  );
}

/**
 * Reads the table as distances, or returns undefined if it is an ordinary table. One triangle may be empty. The rows of
 * the matrix also serve as points, for plots and descriptions. Choosing columns or a metric turns the detection off.
 * Lists of pairs, and symmetric tables with an unsuitable diagonal, are refused.
 */
export function distanceFeatures(table: Table, options: FeatureOptions): Features | undefined {
  if (options.columns ?? options.metric ?? options.exclude ?? options.recipe) return undefined;
  refusePairs(table);
  const square = squareOf(table);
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
  if (!own.every(({ cells }, c) => looksNumeric(cells[c]) || (labelled && isMissing(cells[c]))))
    return undefined;
  const part = { ...table, rowCount: size, lines: Array.from(rows, (row) => table.lines[row]) };
  const variables = readValues(part, own, options.decimal);
  const matrix = variables.map(({ values }) => values);
  let top: number | undefined;
  if (!diagonalIs(0, matrix)) {
    const symmetric = isSymmetric(matrix);
    top = symmetric || (labelled && size >= 3) ? fullSimilarity(matrix) : undefined;
    if (top === undefined && !symmetric) return undefined;
    if (top === undefined)
      throw invalid(
        'it is symmetric, as a table of similarities or covariances is, but its diagonal is neither 0 nor its greatest value throughout; turn it into distances (or give --metric euclidean)',
      );
  }
  const kind = top === undefined ? 'distances' : 'similarities';
  // Rounding can also leave a distance just under 0.
  const slack = ROUNDING * greatestOf(matrix);

  const data = new Float64Array(size * size);
  const condensed = new Float64Array((size * (size - 1)) / 2);
  for (let i = 0, at = 0; i < size; i++) {
    for (let j = i + 1; j < size; j++) {
      const [above, below] = [variables[j].values[i], variables[i].values[j]];
      const value = Number.isNaN(above) ? below : above;
      const signed = top === undefined ? value : top - value;
      const length = signed < 0 && signed >= -slack ? 0 : signed;
      if (!(length >= 0) || Math.abs(above - below) > slack) {
        if (!labelled && !isSymmetric(matrix)) return undefined;
        const found =
          length >= 0
            ? `${above} one way and ${below} the other`
            : Number.isNaN(length)
              ? 'missing'
              : 'negative';
        throw invalid(
          `it is a table of ${kind}, but that between ${show(columns[i].name)} and ${show(columns[j].name)} is ${found}; correct it (or give --metric euclidean)`,
        );
      }
      condensed[at++] = data[i * size + j] = data[j * size + i] = length;
    }
  }
  const names = columns.map(({ name }) => name);
  return {
    points: { data, dimensions: size, metric: 'euclidean', prepared: true },
    distances: { condensed, size },
    metric: 'euclidean',
    rows,
    columns: names,
    notes: [
      ...table.notes,
      `Read a table of the ${kind} between ${size} rows${top === undefined ? '' : `, with ${top} minus each as the distance`}${size < table.rowCount ? `, and skipped ${table.rowCount - size} that have no column` : ''}; --metric euclidean takes its rows as points.`,
    ],
    recipe: { metric: 'euclidean', columns: names },
    variables: variables.map((variable, c) => {
      const values = new Float64Array(table.rowCount).fill(Number.NaN);
      for (const [i, row] of rows.entries()) values[row] = data[c * size + i];
      return { ...variable, column: columns[c], values };
    }),
  };
}

/** Throws if the table holds distances, for callers that can take only points. */
export function refuseDistances(table: Table, options: FeatureOptions): void {
  if (distanceFeatures(table, options)) {
    throw invalid(
      'it is a table of distances or similarities, and not of points; cluster it with the forel command (or give --metric euclidean)',
    );
  }
}
