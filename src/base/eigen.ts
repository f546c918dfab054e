// Eigenvalues and eigenvectors of a symmetric matrix: Householder reduction to tridiagonal form, then QL steps with
// Wilkinson's shift. Only basic arithmetic and square roots are used, so every engine gives the same bits.

import { dot, identity } from './arrays.ts';

export interface Eigen {
  /** In descending order. */
  values: number[];
  vectors: Float64Array[];
}

export function addScaled(target: Float64Array, vector: Float64Array, factor: number): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * vector[i];
}

/** Makes `rows` tridiagonal in place by Householder reflections, and returns the new basis. */
function* tridiagonalize(rows: Float64Array[]): Generator<void, Float64Array[]> {
  const size = rows.length;
  const axes = rows.map((_, i) => new Float64Array(size).fill(1, i, i + 1));
  for (let i = 0; i < size - 2; i++) {
    const normal = rows[i].slice().fill(0, 0, i + 1);
    const length = Math.sqrt(dot(normal, normal));
    normal[i + 1] += normal[i + 1] < 0 ? -length : length;
    const half = dot(normal, normal) / 2;
    if (half < 1e-290) continue;
    const image = Float64Array.from(rows, (row) => dot(row, normal) / half);
    addScaled(image, normal, -dot(image, normal) / half / 2);
    const turned = new Float64Array(size);
    for (let r = i; r < size; r++) {
      addScaled(rows[r], normal, -image[r]);
      addScaled(rows[r], image, -normal[r]);
      addScaled(turned, axes[r], normal[r] / half);
    }
    for (let r = i + 1; r < size; r++) addScaled(axes[r], turned, -normal[r]);
    yield;
  }
  return axes;
}

function rotate(a: Float64Array, b: Float64Array, cosine: number, sine: number): void {
  for (let i = 0; i < a.length; i++) {
    const x = a[i];
    a[i] = cosine * x - sine * b[i];
    b[i] = sine * x + cosine * b[i];
  }
}

/** Decomposes a symmetric matrix, overwriting `rows`. Scale its entries to about 1 or less first. */
export function* eigenOf(rows: Float64Array[]): Generator<void, Eigen> {
  const size = rows.length;
  const axes = yield* tridiagonalize(rows);
  const diagonal = rows.map((row, i) => row[i]);
  const offDiagonal = rows.map((row, i) => row[i + 1] ?? 0);
  const isNegligible = (i: number): boolean =>
    Math.abs(offDiagonal[i]) <= 1e-100 + 2 ** -53 * (Math.abs(diagonal[i]) + Math.abs(diagonal[i + 1]));
  for (let top = 0; top < size; ) {
    let end = top;
    while (end < size - 1 && !isNegligible(end)) end++;
    if (end === top) {
      top++;
      continue;
    }
    const tilt = (diagonal[top + 1] - diagonal[top]) / (2 * offDiagonal[top]);
    const root = Math.sqrt(tilt * tilt + 1);
    let bulge = diagonal[end] - diagonal[top] + offDiagonal[top] / (tilt < 0 ? tilt - root : tilt + root);
    let [cosine, sine, shed] = [1, 1, 0];
    for (let i = end - 1; i >= top; i--) {
      const [across, along] = [sine * offDiagonal[i], cosine * offDiagonal[i]];
      const length = Math.sqrt(across * across + bulge * bulge);
      offDiagonal[i + 1] = length;
      [sine, cosine] = length === 0 ? [0, 1] : [across / length, bulge / length];
      const lower = diagonal[i + 1] - shed;
      const change = (diagonal[i] - lower) * sine + 2 * cosine * along;
      shed = sine * change;
      diagonal[i + 1] = lower + shed;
      bulge = cosine * change - along;
      rotate(axes[i], axes[i + 1], cosine, sine);
    }
    diagonal[top] -= shed;
    offDiagonal[top] = bulge;
    offDiagonal[end] = 0;
    yield;
  }
  const order = Array.from(identity(size)).sort((a, b) => diagonal[b] - diagonal[a]);
  return { values: order.map((i) => diagonal[i]), vectors: order.map((i) => axes[i]) };
}
