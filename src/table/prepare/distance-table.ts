/** A square table of distances, which is known by its shape, its labels and its zero diagonal. */
import { identity } from '../../base/arrays.ts';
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

/**
 * Its points are the rows of distances, which serve to draw and describe them. One half may be empty. A choice of
 * columns or of a metric makes it an ordinary table.
 */
export function distanceFeatures(table: Table, options: FeatureOptions): Features | undefined {
  const size = table.rowCount;
  const extra = table.columns.length - size;
  if (
    size < 2 ||
    (extra !== 0 && extra !== 1) ||
    (options.columns ?? options.metric ?? options.exclude ?? options.recipe)
  )
    return undefined;
  const columns = table.columns.slice(extra);
  const labels = extra > 0 ? table.columns[0].cells : undefined;
  const labelled = labels?.every((label, row) => bare(label) === bare(columns[row].name));
  if (
    !columns.every(holdsNumbers) ||
    (!labelled && (size < 3 || (extra > 0 && holdsNumbers(table.columns[0]))))
  )
    return undefined;
  const variables = readValues(table, columns, options.decimal).map((numbers, c) => ({
    ...numbers,
    column: columns[c],
  }));
  if (variables.some(({ values }, c) => values[c] !== 0)) return undefined;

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
    rows: identity(size),
    columns: names,
    notes: [
      ...table.notes,
      `Read a table of the distances between ${size} rows; --metric euclidean takes its rows as points.`,
    ],
    recipe: { metric: 'euclidean', columns: names },
    variables: variables.map((variable, c) => ({
      ...variable,
      values: data.subarray(c * size, (c + 1) * size),
    })),
  };
}
