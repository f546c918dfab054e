import { ForelError, invalid, show } from '../base/errors.ts';
import type { Metric } from '../base/types.ts';

export type Floats = Float32Array | Float64Array;

/** Row-major values that the library owns. They stay in float32 if that holds the caller's type exactly. */
export interface Matrix<Values extends Floats = Floats> {
  size: number;
  width: number;
  values: Values;
  /** Set when the values are positions in a `Quantizer` already. */
  placed?: true;
  /** The least and greatest non-zero magnitude, or bounds on them, if known. */
  range?: [number, number];
}

const INFINITY_BITS = 0x7f800000;
const MAX_ROWS = 2 ** 24;
const MAX_COLUMNS = 2 ** 16;

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

function fitsFloat32(list: unknown): boolean {
  return (
    list instanceof Float32Array || (ArrayBuffer.isView(list) && (list as Uint8Array).BYTES_PER_ELEMENT < 4)
  );
}

function allocate(name: string, size: number, width: number, narrow: boolean): Matrix {
  if (size === 0) throw invalid(`${name} has no rows`);
  if (width === 0) throw invalid(`${name} row 0 has no columns`);
  if (size > MAX_ROWS || width > MAX_COLUMNS) {
    throw new ForelError(
      'too-large',
      `${name} has ${size} rows of ${width} columns; the limit is ${MAX_ROWS} rows and ${MAX_COLUMNS} columns`,
    );
  }
  return { size, width, values: new (narrow ? Float32Array : Float64Array)(size * width) };
}

function notFinite(name: string, row: number, column: number, value: unknown): ForelError {
  return invalid(`${name} row ${row}, column ${column} is ${show(value)}, not a finite number`);
}

function fromRows(name: string, rows: unknown[], narrow: boolean): Matrix {
  const matrix = allocate(
    name,
    rows.length,
    isList(rows[0]) ? rows[0].length : 1,
    narrow && rows.every(fitsFloat32),
  );
  const { size, width, values } = matrix;
  for (let i = 0; i < size; i++) {
    const row = rows[i];
    if (!isList(row)) throw invalid(`${name} row ${i} is ${show(row)}, not an array of numbers`);
    if (row.length !== width) {
      const fault = `column ${Math.min(row.length, width)} is ${row.length < width ? 'missing' : 'extra'}`;
      throw invalid(`${name} row ${i}, ${fault}: the row has length ${row.length} and row 0 has ${width}`);
    }
    for (let c = 0; c < width; c++) {
      const value = row[c];
      if (!Number.isFinite(value)) throw notFinite(name, i, c, value);
      values[i * width + c] = value as number;
    }
  }
  checkInPlace(matrix);
  return matrix;
}

/** Returns the index of the first value that is not finite, or -1. Also turns -0 into 0, and sets `matrix.range`. */
function checkInPlace(matrix: Matrix): number {
  const { values } = matrix;
  if (values instanceof Float32Array) return checkBits(matrix, values);
  let least = Infinity;
  let greatest = 0;
  for (let i = 0, size = values.length; i < size; i++) {
    const magnitude = Math.abs(values[i]);
    if (magnitude >= least && magnitude <= greatest) continue;
    if (!(magnitude < Infinity)) return i;
    if (magnitude === 0) values[i] = 0;
    else if (magnitude < least) least = magnitude;
    if (magnitude > greatest) greatest = magnitude;
  }
  matrix.range = [least, greatest];
  return -1;
}

/** `checkInPlace` for float32. It works on the bits as integers, which sort in the same order as the magnitudes. */
function checkBits(matrix: Matrix, { buffer }: Float32Array): number {
  const bits = new Int32Array(buffer);
  let least = INFINITY_BITS;
  let greatest = 0;
  for (let i = 0, size = bits.length; i < size; i++) {
    const magnitude = bits[i] & 0x7fffffff;
    if (magnitude > greatest) greatest = magnitude;
    if (magnitude >= least) continue;
    if (magnitude === 0) bits[i] = 0;
    else least = magnitude;
  }
  const [low, high] = new Float32Array(Int32Array.of(least, greatest).buffer);
  matrix.range = [low, high];
  return greatest < INFINITY_BITS ? -1 : bits.findIndex((word) => (word & INFINITY_BITS) === INFINITY_BITS);
}

function fromFlat(name: string, data: ArrayLike<unknown>, width: unknown, narrow: boolean): Matrix {
  if (typeof width !== 'number' || !Number.isInteger(width) || width < 1) {
    throw invalid(`${name} dimensions must be a whole number of at least 1, not ${show(width)}`);
  }
  if (data.length % width !== 0) {
    const end = `row ${Math.floor(data.length / width)}, column ${data.length % width}`;
    throw invalid(`${name} ${end} is missing: ${data.length} values do not fill rows of ${width}`);
  }
  const matrix = allocate(name, data.length / width, width, narrow && fitsFloat32(data));
  const { values } = matrix;
  if (values instanceof Float32Array || data instanceof Float64Array || data instanceof Float32Array)
    values.set(data as ArrayLike<number>);
  else
    for (let i = 0; i < values.length; i++)
      values[i] = typeof data[i] === 'number' ? (data[i] as number) : Number.NaN;
  const bad = checkInPlace(matrix);
  if (bad >= 0) throw notFinite(name, Math.floor(bad / width), bad % width, data[bad]);
  return matrix;
}

/**
 * Checks and copies points, so that the caller may change theirs during a call. -0 becomes 0. Unless `narrow` is
 * false, values of a type that float32 holds exactly stay in float32.
 */
export function readPoints(name: string, points: unknown, narrow = true): Matrix {
  if (Array.isArray(points)) return fromRows(name, points, narrow);
  const { data, dimensions } = (points ?? {}) as { data?: unknown; dimensions?: unknown };
  if (isList(data)) return fromFlat(name, data, dimensions, narrow);
  throw invalid(`${name} must be an array of rows or { data, dimensions }, not ${show(points)}`);
}

/** `readPoints` in float64, for values that will be changed in place. */
export function readMatrix(name: string, points: unknown): Matrix<Float64Array> {
  return { ...readPoints(name, points, false), range: undefined } as Matrix<Float64Array>;
}

/** The metric of a call: its option, or else the one that its points carry. */
export function metricOf(points: unknown, { metric }: { metric?: Metric }): Metric | undefined {
  return metric === undefined ? (points as { metric?: Metric } | null)?.metric : metric;
}
