import { invalid, show } from './errors.ts';
import type { Metric, Origin } from './types.ts';

const isRow = (row: unknown): boolean => Array.isArray(row) || ArrayBuffer.isView(row);

/**
 * What a result keeps of its call for `predict`. The metric is copied. That of a caller's tree or dendrogram has
 * had no other check.
 */
export function originOf(method: string, metric: Metric = 'euclidean'): Origin {
  if (typeof metric === 'string') return { method, metric };
  const form = metric?.quadratic;
  if (form === undefined) throw invalid(`metric must be a name or { quadratic }, not ${show(metric)}`);
  if (!Array.isArray(form) || !form.every(isRow)) {
    throw invalid(`quadratic must be an array of rows, not ${show(form)}`);
  }
  return { method, metric: { quadratic: form.map((row) => Array.from(row)) } };
}
