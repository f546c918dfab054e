// Eigenvalues of a symmetric matrix: Householder's reflections to three diagonals, then QL steps with Wilkinson's shift.
// It uses only sums, products and roots, which are the same in every engine.

import { dot, identity } from './arrays.ts';

export interface Eigen {
  /** Falling. */
  values: number[];
  vectors: Float64Array[];
}

export function addScaled(target: Float64Array, vector: Float64Array, factor: number): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * vector[i];
}

/** Reflects `rows` in place until only three diagonals are left. Gives the new axes. */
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

/** The matrix, given by rows of entries near 1 or under, is used up. */
export function* eigenOf(rows: Float64Array[]): Generator<void, Eigen> {
  const size = rows.length;
  const axes = yield* tridiagonalize(rows);
  const main = rows.map((row, i) => row[i]);
  const side = rows.map((row, i) => row[i + 1] ?? 0);
  const isSpent = (i: number): boolean =>
    Math.abs(side[i]) <= 1e-100 + 2 ** -53 * (Math.abs(main[i]) + Math.abs(main[i + 1]));
  for (let top = 0; top < size; ) {
    let end = top;
    while (end < size - 1 && !isSpent(end)) end++;
    if (end === top) {
      top++;
      continue;
    }
    const tilt = (main[top + 1] - main[top]) / (2 * side[top]);
    const root = Math.sqrt(tilt * tilt + 1);
    let bulge = main[end] - main[top] + side[top] / (tilt < 0 ? tilt - root : tilt + root);
    let [cosine, sine, shed] = [1, 1, 0];
    for (let i = end - 1; i >= top; i--) {
      const [across, along] = [sine * side[i], cosine * side[i]];
      const length = Math.sqrt(across * across + bulge * bulge);
      side[i + 1] = length;
      [sine, cosine] = length === 0 ? [0, 1] : [across / length, bulge / length];
      const lower = main[i + 1] - shed;
      const change = (main[i] - lower) * sine + 2 * cosine * along;
      shed = sine * change;
      main[i + 1] = lower + shed;
      bulge = cosine * change - along;
      rotate(axes[i], axes[i + 1], cosine, sine);
    }
    main[top] -= shed;
    side[top] = bulge;
    side[end] = 0;
    yield;
  }
  const order = Array.from(identity(size)).sort((a, b) => main[b] - main[a]);
  return { values: order.map((i) => main[i]), vectors: order.map((i) => axes[i]) };
}
