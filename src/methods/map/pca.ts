import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { invalid } from '../../base/errors.ts';
import { wholeNumber } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import type { Computed, Metric, Points } from '../../base/types.ts';
import { metricOf } from '../../space/points.ts';
import { readSpace } from '../../space/space.ts';
import { CenteredRows } from './centered.ts';
import { alongAxes, principalAxes } from './components.ts';
import type { Mapped } from './transform.ts';

export interface PcaOptions extends CallOptions {
  /** The components to keep: by default 2, or 1 of a single column. */
  dimensions?: number;
  /** Under an angle, the components are those of the rows' unit vectors. */
  metric?: Metric;
}

/** The rows' coordinates along their components. Any method accepts this result as points. */
export interface Pca extends Computed, Mapped {
  data: Float64Array;
  dimensions: number;
  /** One unit vector per component, row-major. Its entry of greatest magnitude is positive. */
  components: Float64Array;
  /** The sample variance (divided by n - 1) along each component, in descending order. */
  variances: Float64Array;
  mean: Float64Array;
}

/**
 * Principal component analysis: the eigenvectors v of Σ (x - mean)(x - mean)' / (n - 1) with the greatest
 * eigenvalues, and each row's (x - mean)·v.
 */
export async function pca(points: Points, options: PcaOptions = {}): Promise<Pca> {
  checkOptions('pca', options, ['dimensions', 'metric']);
  const metric = metricOf(points, options);
  const space = readSpace(points, metric);
  const { width } = space.vectors;
  const dimensions = wholeNumber('dimensions', options.dimensions ?? Math.min(width, DEFAULTS.dimensions), 1);
  if (dimensions > width)
    throw invalid(`dimensions must be at most the number of columns, ${width}, not ${dimensions}`);
  const source = { metric: originOf('pca', metric).metric };
  return perform(options, 0, async (call) => {
    const rows = await CenteredRows.of(space, call);
    const { values, vectors } = await principalAxes(rows, dimensions, call);
    const variances = Float64Array.from(values, (value) => rows.unscale(rows.unscale(value)));
    if (variances[0] === Infinity) throw invalid('the variance overflows float64; rescale the points');
    const data = await alongAxes(rows, vectors, call);
    for (let at = 0; at < data.length; at++) data[at] = rows.unscale(data[at]);
    const components = new Float64Array(dimensions * width);
    for (const [i, vector] of vectors.entries()) components.set(vector, i * width);
    return { data, dimensions, components, variances, mean: rows.mean, source };
  });
}
