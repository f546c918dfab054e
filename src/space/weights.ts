import { invalid, show } from '../base/errors.ts';
import { unitScale } from './euclidean.ts';
import { isList } from './points.ts';

/** One weight per row, divided by the power of two `unit` so that the greatest is near 1. */
export interface Weights {
  masses: Float64Array;
  unit: number;
}

export function readWeights(weights: unknown, rows: number): Weights | undefined {
  if (weights === undefined) return undefined;
  if (!isList(weights)) throw invalid(`weights must be an array of numbers, not ${show(weights)}`);
  if (weights.length !== rows) throw invalid(`weights has ${weights.length} values for ${rows} rows`);
  const given = new Float64Array(rows);
  let largest = 0;
  for (let i = 0; i < rows; i++) {
    const weight = weights[i];
    if (typeof weight !== 'number' || !(weight >= 0 && weight < Infinity)) {
      throw invalid(`the weight of row ${i} is ${show(weight)}, not a finite number of at least 0`);
    }
    given[i] = weight + 0;
    largest = Math.max(largest, weight);
  }
  if (largest === 0) throw invalid('every weight is 0');
  const scale = unitScale(largest);
  return { masses: given.map((weight) => weight * scale), unit: 1 / scale };
}
