import { invalid, show } from '../base/errors.ts';
import { readSpace, type Space } from './space.ts';

/** Points for a method that needs coordinate axes and plain means, which a sphere lacks. */
export function readFlatSpace(method: string, points: unknown, metric: unknown): Space {
  if (metric === 'cosine' || metric === 'correlation' || metric === 'haversine') {
    throw invalid(
      `${method} does not take the metric ${show(metric)}; it takes "euclidean" or { quadratic }`,
    );
  }
  return readSpace(points, metric);
}
