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
  if (width === 1) for (let i = 0; i < rows.length; i++) picked[i] = values[rows[i]];
  else if (width >= 64)
    for (let i = 0; i < rows.length; i++)
      picked.set(values.subarray(rows[i] * width, (rows[i] + 1) * width), i * width);
  else
    for (let i = 0, at = 0; i < rows.length; i++) {
      for (let c = rows[i] * width, end = c + width; c < end; c++) picked[at++] = values[c];
    }
  return picked;
}

/** The arrays end to end: a copy, unless there is just one. */
export function concat(arrays: Int32Array[]): Int32Array {
  if (arrays.length === 1) return arrays[0];
  const all = new Int32Array(arrays.reduce((total, { length }) => total + length, 0));
  let at = 0;
  for (const array of arrays) {
    all.set(array, at);
    at += array.length;
  }
  return all;
}

/** The indices below `size` that pass `test`. */
export function where(size: number, test: (index: number) => boolean): Int32Array {
  const passed = new Int32Array(size);
  let count = 0;
  for (let i = 0; i < size; i++) if (test(i)) passed[count++] = i;
  return passed.subarray(0, count);
}

export function equal(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

/** Every `step`-th value from the first, and the others. */
export function everyNth(values: Int32Array, step: number): [Int32Array, Int32Array] {
  const taken = new Int32Array(Math.ceil(values.length / step));
  const others = new Int32Array(values.length - taken.length);
  for (let i = 0; i < taken.length; i++) {
    taken[i] = values[i * step];
    others.set(values.subarray(i * step + 1, (i + 1) * step), i * (step - 1));
  }
  return [taken, others];
}

export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let c = 0; c < a.length; c++) sum += a[c] * b[c];
  return sum;
}
