/** NumPy arrays. */
import { dump, parse } from 'npyjs';
import { invalid } from '../../base/errors.ts';
import { tableOf } from '../fields.ts';
import { checkShape } from '../limits.ts';
import { type Added, type Field, type Table, unnamed } from '../table.ts';

function parseArray(bytes: Uint8Array): ReturnType<typeof parse> {
  try {
    return parse(new Uint8Array(bytes).buffer);
  } catch (error) {
    throw invalid(
      `the array is damaged, or not of plain little-endian numbers (${(error as Error).message}); save it with astype("<f8")`,
    );
  }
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
  const fields = Array.from({ length: width }, (_, c): Field => {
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
    return { name: unnamed(c), data: values };
  });
  return tableOf('npy', fields);
}

/** A float64 array with the labels as its last column, and NaN for a skipped row. */
export function writeNpy(table: Table, added: Added[]): Uint8Array<ArrayBuffer> {
  const columns = [
    ...table.columns.flatMap(({ values }) => (values ? [values] : [])),
    ...added.map(({ data }) => data),
  ];
  const data = new Float64Array(table.rowCount * columns.length);
  columns.forEach((values, c) => {
    for (let row = 0; row < values.length; row++) data[row * columns.length + c] = values[row] ?? NaN;
  });
  return new Uint8Array(dump(data, [table.rowCount, columns.length]));
}
