// The leading eigenvectors of a covariance matrix that is never formed, by block Lanczos with full orthogonalisation.
// Each pass over the rows adds a block of vectors to a basis, and the estimates are the eigenvectors within that
// basis.

import type { Call } from '../../backend/call.ts';
import { type ScatterMatrix, scatterMatrix } from '../../backend/cpu/scatter-matrix.ts';
import { dot } from '../../base/arrays.ts';
import { addScaled, type Eigen, eigenOf } from '../../base/eigen.ts';
import { ForelError } from '../../base/errors.ts';
import type { Progress } from '../../base/progress.ts';
import { createRandom } from '../../base/random.ts';
import type { CenteredRows } from './centered.ts';

/** An eigenvector has converged when its residual is at most this share of its eigenvalue. */
const TOLERANCE = 1e-9;
/** This share of the greatest eigenvalue is added to that limit, for rounding error. */
const ROUNDING = 1e-14;

/** A variance under this share of the greatest is imprecise, so it is computed again with the greater axes removed. */
const MIN_VARIANCE_RATIO = 1e-6;

/**
 * The range of sizes, in values, for which the rows are copied to the threads in float64. Fewer do not repay the
 * copy, and more (over 1 GiB) may not fit.
 */
const [FEWEST_HELD, MOST_HELD] = [2 ** 16, 2 ** 27];
/** The cost of all passes, in coordinate pairs per value and component. */
const CELL_COST = 128;

/** Centred rows. `held` is an optional copy in WebAssembly memory, which then computes the matrix products. */
export type Rows = Pick<CenteredRows, 'size' | 'width' | 'at'> & { held?: ScatterMatrix };

/** Copies the rows to the call's threads, for `count` components, if that is worth it. The caller releases the copy. */
export async function hold(rows: Rows, count: number, call: Call): Promise<ScatterMatrix | undefined> {
  const cells = rows.size * rows.width;
  if (cells < FEWEST_HELD || cells > MOST_HELD) return undefined;
  return scatterMatrix(call.backend, rows, CELL_COST * cells * Math.max(2, count), call).catch(
    (error: unknown) => {
      // A page may forbid WebAssembly, and then the calling thread makes the passes.
      if (error instanceof ForelError && error.code === 'unavailable') return undefined;
      throw error;
    },
  );
}

/** Adds row·(row·u) to `uImage` and row·(row·v) to `vImage`. Two vectors at once halve the reads of the row. */
function addImages(
  row: Float64Array,
  u: Float64Array,
  v: Float64Array,
  uImage: Float64Array,
  vImage: Float64Array,
): void {
  let a = 0;
  let b = 0;
  for (let c = 0; c < row.length; c++) {
    a += row[c] * u[c];
    b += row[c] * v[c];
  }
  for (let c = 0; c < row.length; c++) {
    uImage[c] += a * row[c];
    vImage[c] += b * row[c];
  }
}

/** The covariance matrix times each vector. */
async function imagesOf(rows: Rows, block: Float64Array[], progress: Progress): Promise<Float64Array[]> {
  const divided = (image: Float64Array): Float64Array => image.map((sum) => sum / Math.max(1, rows.size - 1));
  if (rows.held) return (await rows.held.times(block, progress)).map(divided);
  const images = [...block, block[0]].map(() => new Float64Array(rows.width));
  await progress.each(rows.size, rows.width * block.length, (first, end) => {
    for (let index = first; index < end; index++) {
      const row = rows.at(index);
      for (let i = 0; i < block.length; i += 2)
        addImages(row, block[i], block[i + 1] ?? block[i], images[i], images[i + 1]);
    }
  });
  return images.slice(0, -1).map(divided);
}

/**
 * Gram-Schmidt: appends the vector's normalised part orthogonal to `basis`. Returns false if that is only rounding
 * error.
 */
function extend(basis: Float64Array[], vector: Float64Array): boolean {
  let rest = vector.slice();
  // A second sweep removes what the first one's rounding left.
  for (const least of [1e-15, 0.5]) {
    const before = Math.sqrt(dot(rest, rest));
    for (const axis of basis) addScaled(rest, axis, -dot(rest, axis));
    const length = Math.sqrt(dot(rest, rest));
    if (!(length > least * before && length > 1e-140)) return false;
    rest = rest.map((x) => x / length);
  }
  return basis.push(rest) > 0;
}

function combine(vectors: Float64Array[], weights: Float64Array): Float64Array {
  const sum = new Float64Array(vectors[0].length);
  for (const [i, vector] of vectors.entries()) addScaled(sum, vector, weights[i]);
  return sum;
}

/**
 * The first `count` variances, in the rows' scaled unit, and their axes. Each has an error relative to the greatest.
 */
export async function leadingAxes(
  rows: Rows,
  count: number,
  progress: Progress,
  mostPasses = Infinity,
): Promise<Eigen> {
  const { width } = rows;
  const random = createRandom(0);
  const basis: Float64Array[] = [];
  const images: Float64Array[] = [];
  /** The lower half of the matrix in the basis. */
  const entries: number[][] = [];
  for (let pass = 1, checked = 0; ; pass++) {
    const size = Math.min(width, basis.length + Math.max(2, count));
    for (const image of images.slice(-Math.max(2, count))) if (basis.length < size) extend(basis, image);
    while (basis.length < size)
      extend(
        basis,
        new Float64Array(width).map(() => random() - 0.5),
      );
    const done = pass / (pass + 10);
    for (const image of await imagesOf(rows, basis.slice(images.length), progress.at(done))) {
      entries.push(basis.slice(0, images.push(image)).map((axis) => dot(axis, image)));
      await progress.step(done);
    }
    const last = size === width || pass === mostPasses;
    if (!last && size < 1.2 * checked) continue;
    checked = size;
    const matrix = entries.map((row, i) =>
      new Float64Array(size).map((_, j) => (j <= i ? row[j] : entries[j][i])),
    );
    const small = await progress.through(eigenOf(matrix));
    const values = small.values.slice(0, count).map((value) => Math.max(0, value));
    const vectors = values.map((_, i) => combine(basis, small.vectors[i]));
    const isDone = (value: number, i: number): boolean => {
      const residual = combine(images, small.vectors[i]);
      addScaled(residual, vectors[i], -value);
      return Math.sqrt(dot(residual, residual)) <= TOLERANCE * value + ROUNDING * values[0];
    };
    if (last || values.every(isDone)) return { values, vectors: vectors.map(withPositivePeak) };
  }
}

/** Chooses an axis's sign so that its entry of greatest magnitude is positive. */
function withPositivePeak(axis: Float64Array): Float64Array {
  const greatest = axis.reduce((most, x) => (Math.abs(x) > Math.abs(most) ? x : most));
  return axis.map((x) => (greatest < 0 ? 0 - x : x));
}

/** The rows with their components along these orthonormal axes removed. */
function deflated(rows: Rows, axes: Float64Array[]): Rows {
  // A second sweep removes what the first one's rounding left.
  const sweeps = [...axes, ...axes];
  return {
    size: rows.size,
    width: rows.width,
    at(index) {
      const row = rows.at(index);
      for (const axis of sweeps) addScaled(row, axis, -dot(row, axis));
      return row;
    },
  };
}

/** Like `leadingAxes`, but each variance has a small relative error, however much greater the others are. */
export async function principalAxes(rows: Rows, count: number, call: Call): Promise<Eigen> {
  const values: number[] = [];
  const vectors: Float64Array[] = [];
  const random = createRandom(0);
  while (values.length < count) {
    const rest = deflated(rows, vectors);
    rest.held = await hold(rest, count, call);
    const found = await leadingAxes(rest, count - values.length, call);
    const clear = found.values.filter((value) => value >= MIN_VARIANCE_RATIO * found.values[0]);
    let axes = found.vectors.slice(0, clear.length);
    // One more product with the matrix makes an axis's small entries accurate, which deflation needs.
    if (values.push(...clear) < count) axes = await imagesOf(rest, axes, call.at(1));
    rest.held?.release();
    for (let axis of axes) while (!extend(vectors, axis)) axis = axis.map(() => random() - 0.5);
  }
  return { values, vectors: vectors.map(withPositivePeak) };
}

/** Writes the row's dot products with four axes from `first` on. Four sums at once are quicker, as none waits for another. */
function dotFour(
  row: Float64Array,
  axes: Float64Array[],
  first: number,
  out: Float64Array,
  at: number,
): void {
  const p = axes[first];
  const q = axes[first + 1];
  const r = axes[first + 2];
  const s = axes[first + 3];
  let [a, b, c, d] = [0, 0, 0, 0];
  for (let column = 0; column < row.length; column++) {
    const x = row[column];
    a += x * p[column];
    b += x * q[column];
    c += x * r[column];
    d += x * s[column];
  }
  out[at] = a;
  out[at + 1] = b;
  out[at + 2] = c;
  out[at + 3] = d;
}

/** Each row's coordinates along the axes, row-major. */
export async function alongAxes(
  rows: CenteredRows,
  axes: Float64Array[],
  progress: Progress,
): Promise<Float64Array> {
  const data = new Float64Array(rows.size * axes.length);
  await progress.each(rows.size, rows.width * axes.length, (first, end) => {
    for (let index = first, at = first * axes.length; index < end; index++, at += axes.length) {
      const row = rows.at(index);
      let axis = 0;
      for (; axis + 4 <= axes.length; axis += 4) dotFour(row, axes, axis, data, at + axis);
      for (; axis < axes.length; axis++) data[at + axis] = dot(row, axes[axis]);
    }
  });
  return data;
}
