/** The lengths that a method gets: those that were typed, and suggestions for those that were left open. */
import { type CallOptions, distances } from 'forel';
import { METRES, metresOfHeight, splitUnit } from '../../../src/table/prepare/places.ts';
import { offered } from '../job/offered.ts';
import type { Job } from '../job/protocol.ts';
import type { Dataset } from './dataset.ts';
import { typicalLength } from './lengths.ts';

const PROBES = { least: 8, most: 200 };
/** Larger data gets fewer probes, to keep to about this many distances. */
const DISTANCES = 2e6;
/** Steps of the golden ratio spread the probes evenly, even over rows that repeat in a cycle. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** A value that suits the data, for each length that the job leaves open. */
export async function suggestLengths(
  { openLengths, metric }: Job,
  { points, distances: given }: Dataset,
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
  // The rows of a table of distances need no measuring.
  const measured = given
    ? Float32Array.from({ length: size * length }, (_, at) => probes[at % length][Math.floor(at / length)])
    : (await distances(points, { ...call, metric, to: probes })).data;
  return Object.fromEntries(open.map(([name, span]) => [name, typicalLength(span, measured, size)]));
}

/** The lengths that were typed, as the library takes them. Between places, a bare number is in metres. */
export function typedLengths(job: Job, { metric, recipe }: Dataset): Record<string, number> {
  const places = metric === 'haversine';
  const units = new Map(Object.entries(places ? METRES : recipe.scaling ? { sd: 1 } : {}));
  const lengths: Record<string, number> = {};
  for (const option of offered(job.method).options) {
    const typed = job.cut?.[option.name] ?? job.options[option.name];
    if (!('length' in option) || typed === undefined) continue;
    const [digits, unit] = splitUnit(String(typed));
    const length = Number(digits) * (unit === undefined ? 1 : (units.get(unit) ?? NaN));
    if (!(length >= 0)) {
      const how =
        units.size > 0 ? `alone or with ${[...units.keys()].join(', ')}` : 'in the units of the columns';
      throw new Error(`${option.name} must be a number of at least 0, ${how}, not "${typed}"`);
    }
    lengths[option.name] = places && option.cuts ? length / metresOfHeight(job.options.method) : length;
  }
  return lengths;
}
