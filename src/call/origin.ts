import type { Metric, Origin } from '../types.ts';

/** What a result keeps of its call for `predict`. The metric is copied. */
export function originOf(method: string, metric: Metric = 'euclidean'): Origin {
  if (typeof metric === 'string') return { method, metric };
  return { method, metric: { quadratic: metric.quadratic.map((row) => Array.from(row)) } };
}
