import { invalid, show } from './errors.ts';
import type { Metric, Origin } from './types.ts';

const isRow = (row: unknown): boolean => Array.isArray(row) || ArrayBuffer.isView(row);

/**
 * The method and metric that a result records for `predict`. A quadratic form is copied. Its shape is checked here
 * because a tree or dendrogram from the caller gets no other check of its metric.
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
