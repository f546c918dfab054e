import { invalid, show } from '../base/errors.ts';
import { isList } from './points.ts';

/** Checks and copies one label per row, each at least `least` and below `limit`. */
export function readLabels(
  name: string,
  given: unknown,
  rows: number,
  least: number,
  limit: number,
): Int32Array {
  if (!isList(given)) throw invalid(`${name} must be an array of labels, not ${show(given)}`);
  if (given.length !== rows) throw invalid(`${name} has ${given.length} labels for ${rows} rows`);
  return Int32Array.from(given, (label, row) => {
    if (typeof label === 'number' && Number.isInteger(label) && label >= least && label < limit) return label;
    throw invalid(`${name} row ${row} is ${show(label)}, not a whole number from ${least} to ${limit - 1}`);
  });
}
