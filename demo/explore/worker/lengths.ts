/** Starting values for the lengths that a method cannot run without. */
import type { Span } from '../../../src/methods/catalog/types.ts';

/** A probe's neighbourhood ends at this many other points, as DBSCAN's does by default. */
const NEIGHBORS = 4;
/** Nearly every point should find its neighbours, with room to spare. */
const DENSE_SHARE = 0.95;
const SLACK = 1.5;
/** A sphere around a typical point holds this share of the data. */
const CLUSTER_SHARE = 0.2;

function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
}

/** `distances` has a row for each of `size` points, and a column for each of a few of them, the probes. */
export function typicalLength(span: Span, distances: Float32Array, size: number): number {
  const rank = Math.min(size - 1, span === 'neighbors' ? NEIGHBORS : Math.ceil(CLUSTER_SHARE * size));
  const reaches: number[] = [];
  const probes = distances.length / size;
  for (let probe = 0; probe < probes; probe++) {
    const sorted = new Float32Array(size).map((_, row) => distances[row * probes + probe]).sort();
    // Copies of the probe say nothing of the scale.
    reaches.push(sorted.subarray(rank).find((distance) => distance > 0) ?? 0);
  }
  const length =
    span === 'neighbors'
      ? SLACK * quantile(reaches, DENSE_SHARE)
      : (span === 'diameter' ? 2 : 1) * quantile(reaches, 0.5);
  return Number(length.toPrecision(2));
}
