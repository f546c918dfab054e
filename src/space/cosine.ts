import { invalid } from '../base/errors.ts';
import { euclidean, squaredDistance, unitScale } from './euclidean.ts';
import type { Geometry } from './geometry.ts';

function largestMagnitude(vector: Float64Array): number {
  let largest = 0;
  for (let c = 0; c < vector.length; c++) largest = Math.max(largest, Math.abs(vector[c]));
  return largest;
}

/**
 * Scales a vector to length 1 in place, or returns false if it is zero. Dividing by the largest magnitude first makes
 * parallel rows exactly equal.
 */
function toUnit(vector: Float64Array): boolean {
  const largest = largestMagnitude(vector);
  if (largest === 0) return false;
  let squares = 0;
  for (let c = 0; c < vector.length; c++) {
    vector[c] /= largest;
    squares += vector[c] * vector[c];
  }
  const norm = Math.sqrt(squares);
  for (let c = 0; c < vector.length; c++) vector[c] = vector[c] / norm + 0;
  return true;
}

/** Subtracts the mean, as offsets from the first value so that a constant row gives exact zeros. */
function center(vector: Float64Array): void {
  const scale = unitScale(largestMagnitude(vector));
  const first = vector[0] * scale;
  let sum = 0;
  for (let c = 0; c < vector.length; c++) {
    vector[c] = vector[c] * scale - first;
    sum += vector[c];
  }
  for (let c = 0; c < vector.length; c++) vector[c] -= sum / vector.length;
}

/** 1 - cos = |u - v|² / 2 for unit vectors, which is never negative. `centered` gives 1 - r. */
export function cosine(width: number, centered: boolean): Geometry {
  return {
    ...euclidean(width),
    spherical: true,
    normalize({ size, values }, name) {
      for (let i = 0; i < size; i++) {
        const row = values.subarray(i * width, (i + 1) * width);
        if (centered) center(row);
        if (toUnit(row)) continue;
        const fault = centered ? 'constant, so it has no correlation' : 'a zero vector, so it has no cosine';
        throw invalid(`${name} row ${i} is ${fault}`);
      }
    },
    length: (a, i, b, j) => Math.min(2, squaredDistance(a, i, b, j) / 2),
    centerRow: (mean) => (toUnit(mean) ? mean : undefined),
    toLength: (chord) => Math.min(2, (chord * chord) / 2),
    toChord: (length) => Math.sqrt(2 * length),
    curve: 'square',
    floor: 1e-150,
  };
}
