import { ForelError, invalid, show } from '../base/errors.ts';
import type { Condensed } from '../base/types.ts';
import { isList } from './points.ts';

const MAX_SIZE = 20_000;

export function isCondensed(input: unknown): input is Condensed {
  return typeof input === 'object' && input !== null && 'condensed' in input;
}

/** Checks and copies the caller's own dissimilarities. */
export function readCondensed({ condensed, size }: Condensed, metric: unknown): Condensed {
  if (metric !== undefined) throw invalid('metric cannot go with a condensed matrix, which has its lengths');
  if (!Number.isInteger(size) || size < 1)
    throw invalid(`size must be a whole number of at least 1, not ${show(size)}`);
  if (size > MAX_SIZE) {
    throw new ForelError(
      'too-large',
      `a condensed matrix of ${size} rows passes the limit of ${MAX_SIZE}; give points`,
    );
  }
  const pairs = (size * (size - 1)) / 2;
  if (!isList(condensed) || condensed.length !== pairs) {
    const given = isList(condensed) ? condensed.length : show(condensed);
    throw invalid(`condensed must have ${pairs} values for ${size} rows, not ${given}`);
  }
  const values = condensed instanceof Float32Array ? new Float32Array(pairs) : new Float64Array(pairs);
  for (let i = 0, at = 0; i < size; i++) {
    for (let j = i + 1; j < size; j++, at++) {
      const value = condensed[at];
      if (typeof value !== 'number' || !(value >= 0 && value < Infinity)) {
        throw invalid(`condensed row ${i}, column ${j} is ${show(value)}, not a finite number of at least 0`);
      }
      values[at] = value + 0;
    }
  }
  return { size, condensed: values };
}
