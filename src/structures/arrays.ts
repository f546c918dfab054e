/** 0, 1, ..., size-1. */
export function identity(size: number): Int32Array {
  const values = new Int32Array(size);
  for (let i = 0; i < size; i++) values[i] = i;
  return values;
}

type Numbers = Int32Array | Float32Array | Float64Array;

/** The given rows of a row-major array, in the given order. */
export function pick<T extends Numbers>(values: T, rows: ArrayLike<number>, width = 1): T {
  const picked = new (values.constructor as new (length: number) => T)(rows.length * width);
  for (let i = 0, at = 0; i < rows.length; i++) {
    for (let c = rows[i] * width, end = c + width; c < end; c++) picked[at++] = values[c];
  }
  return picked;
}
