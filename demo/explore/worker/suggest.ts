import { type CallOptions, distances } from 'forel';
import type { MetricName } from '../../../src/methods/catalog/types.ts';
import { EARTH_RADIUS } from '../../../src/space/haversine.ts';
import { METRES } from '../../../src/table/prepare/places.ts';
import type { Job } from '../job/protocol.ts';
import type { Dataset } from './dataset.ts';
import { typicalLength } from './lengths.ts';

const PROBES = { least: 8, most: 200 };
/** Larger data gets fewer probes, to keep to about this many distances. */
const DISTANCES = 2e6;
/** Steps of this share spread over the rows, and fall in with no period of theirs. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** A value that suits the data, for each length that the job leaves open. */
export async function suggestLengths(
  { openLengths, metric }: Job,
  { points }: Dataset,
  call: CallOptions,
): Promise<Record<string, number>> {
  const open = Object.entries(openLengths);
  if (open.length === 0) return {};
  const { data, dimensions } = points;
  const size = data.length / dimensions;
  const length = Math.max(PROBES.least, Math.min(PROBES.most, Math.floor(DISTANCES / size)));
  const probes = Array.from({ length }, (_, probe) => {
    const row = Math.floor(((probe * GOLDEN) % 1) * size);
    return data.subarray(row * dimensions, (row + 1) * dimensions);
  });
  const measured = await distances(points, { ...call, metric, to: probes });
  return Object.fromEntries(open.map(([name, span]) => [name, typicalLength(span, measured.data, size)]));
}

/** The lengths between places that were typed with a unit, as the library takes them. */
export function typedLengths({ options, cut }: Job, metric: MetricName): Record<string, number> {
  const lengths = Object.entries({ ...options, ...cut }).flatMap(([name, typed]) => {
    const [, value, unit] = /^\s*([\d.]+(?:e[-+]?\d+)?)\s*(m|km|ft|mi)\s*$/.exec(String(typed)) ?? [];
    // Ward's heights are chords of the unit sphere.
    const scale = name === 'height' && options.method === undefined ? EARTH_RADIUS : 1;
    return unit && metric === 'haversine' ? [[name, (Number(value) * METRES[unit]) / scale]] : [];
  });
  return Object.fromEntries(lengths);
}
