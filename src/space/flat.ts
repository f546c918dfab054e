import { invalid, show } from '../base/errors.ts';
import { readSpace, type Space } from './space.ts';

/** Reads points for a method that needs coordinate axes and ordinary means, and so refuses the spherical metrics. */
export function readFlatSpace(method: string, points: unknown, metric: unknown): Space {
  if (metric === 'cosine' || metric === 'correlation' || metric === 'haversine') {
    throw invalid(
      `${method} does not take the metric ${show(metric)}; it takes "euclidean" or { quadratic }`,
    );
  }
  return readSpace(points, metric);
}
