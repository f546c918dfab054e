/** NumPy arrays. */
import { dump, parse } from 'npyjs';
import { invalid } from '../errors.ts';
import { checkShape } from './limits.ts';
import { type Column, type Table, unnamed } from './table.ts';

type Labels = readonly (number | null)[];

const MAGIC = '\x93NUMPY';

export function isNpy(bytes: Uint8Array): boolean {
  return String.fromCharCode(...bytes.subarray(0, MAGIC.length)) === MAGIC;
}

function parseArray(bytes: Uint8Array): ReturnType<typeof parse> {
  try {
    return parse(new Uint8Array(bytes).buffer);
  } catch (error) {
    throw invalid(
      `the array is damaged, or not of plain little-endian numbers (${(error as Error).message}); save it with astype("<f8")`,
    );
  }
}

function spell(value: number): string {
  return Number.isNaN(value) ? '' : String(value);
}

export function readNpy(bytes: Uint8Array): Table {
  const { data, shape, dtype, fortranOrder } = parseArray(bytes);
  if (!/^[fiub]/.test(dtype)) throw invalid(`the array holds ${dtype}, not real numbers`);
  if (shape.length !== 1 && shape.length !== 2) {
    throw invalid(`the array has ${shape.length} dimensions; reshape it to rows and columns`);
  }
  const [rowCount, width = 1] = shape;
  checkShape(rowCount, width, 'numbers');
  const flat = data as unknown as ArrayLike<number | bigint | boolean>;
  if (flat.length !== rowCount * width) {
    throw invalid(`the array has ${flat.length} values, but its shape needs ${rowCount * width}`);
  }
  const [rowStep, columnStep] = fortranOrder ? [1, rowCount] : [width, 1];
  const columns = Array.from({ length: width }, (_, c): Column => {
    const values = new Float64Array(rowCount);
    for (let row = 0; row < rowCount; row++) {
      const value = flat[row * rowStep + c * columnStep];
      values[row] = Number(value);
      if (typeof value === 'bigint' && BigInt(values[row]) !== value) {
        throw invalid(
          `index ${row} has ${value}, which a float64 cannot hold; leave that column out of the array`,
        );
      }
    }
    let cells: string[] | undefined;
    return {
      name: unnamed(c),
      values,
      get cells(): string[] {
        cells ??= Array.from(values, spell);
        return cells;
      },
    };
  });
  const lines = Array.from({ length: rowCount }, (_, row) => row + 1);
  return { format: 'npy', columns, rowCount, lines, notes: [] };
}

function valuesOf({ columns }: Table): Float64Array[] {
  return columns.flatMap(({ values }) => (values ? [values] : []));
}

/** A float64 array with the labels as its last column, and NaN for a skipped row. */
export function writeNpy(table: Table, labels: Labels): Uint8Array<ArrayBuffer> {
  const columns = [...valuesOf(table), Float64Array.from(labels, (label) => label ?? NaN)];
  const data = new Float64Array(table.rowCount * columns.length);
  columns.forEach((values, c) => {
    for (let row = 0; row < values.length; row++) data[row * columns.length + c] = values[row];
  });
  return new Uint8Array(dump(data, [table.rowCount, columns.length]));
}

/** The array as CSV. It comes in pieces, as it can outgrow a string. */
export function* npyAsCsv(table: Table, labels: Labels): Generator<string> {
  const columns = valuesOf(table);
  let piece = `${table.columns.map(({ name }) => name).join()},cluster\n`;
  for (let row = 0; row < table.rowCount; row++) {
    piece += `${columns.map((values) => spell(values[row])).join()},${labels[row] ?? ''}\n`;
    if (piece.length < 1 << 16) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}
