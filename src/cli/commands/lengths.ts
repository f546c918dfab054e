/** Lengths on the command line. A bare number is taken only where its unit is not in doubt. */

import { invalid } from '../../base/errors.ts';
import { kebabCase } from '../../methods/catalog/names.ts';
import type { MethodEntry } from '../../methods/catalog/types.ts';
import type { FeatureOptions } from '../../table/prepare/options.ts';
import { METRES, metresOfHeight, namedPlace } from '../../table/prepare/places.ts';
import type { Table } from '../../table/table.ts';
import type { Input } from '../input/load.ts';
import type { Settings } from './settings.ts';

/** Its unit is one of `METRES`, or `sd` for the standard deviations of scaled columns. */
export type Length = number | { value: number; unit: string };

/** A length in metres asks for the table's places, whatever other columns it has, unless the options choose otherwise. */
export function placesFor(method: MethodEntry, settings: Settings, table: Table): FeatureOptions {
  const { metric, columns, scale } = settings;
  const inMetres = method.options
    .flatMap((option) => ('length' in option ? ((settings[option.name] as Length | Length[]) ?? []) : []))
    .some((length) => typeof length === 'object' && length.unit in METRES);
  const free = !metric && !columns && scale !== 'standard' && method.metrics.includes('haversine');
  const place = inMetres && free ? namedPlace(table.columns) : undefined;
  return place && !place[0].projected ? { metric: 'haversine' } : {};
}

/** What is wrong with a bare length, if the preparation has changed the units unasked. */
function doubtOf(
  value: number,
  { metric, recipe }: Input,
  { metric: asked, scale, init }: Settings,
): string | undefined {
  if (recipe.scaling && scale === 'auto') {
    return init === undefined
      ? `may be in the file's units or in standard deviations, as the columns are scaled; add --scale none for the first, or --scale standard for the second (${value}sd keeps the scaling as it is)`
      : `must be in standard deviations, as ${init} has scaled columns; write ${value}sd, or add --scale standard`;
  }
  if (asked !== undefined || init !== undefined || metric === 'euclidean') return undefined;
  return metric === 'haversine'
    ? `may be in metres or in degrees, as the rows are places; give a unit, such as ${value}m or ${value}km, or add --metric euclidean for degrees`
    : 'may be a cosine distance or a Euclidean one, as the vectors have unit length; add --metric cosine or --metric euclidean';
}

function resolve(flag: string, length: Length, input: Input, settings: Settings): number {
  if (typeof length === 'number') {
    const doubt = length > 0 && length < Infinity && doubtOf(length, input, settings);
    if (doubt) throw invalid(`${flag} ${length} ${doubt}`);
    return length;
  }
  const { value, unit } = length;
  if (unit === 'sd') {
    if (input.recipe.scaling && settings.scale !== 'none') return value;
    throw invalid(`${flag} ${value}sd needs scaled columns; add --scale standard`);
  }
  if (input.metric === 'haversine') return value * METRES[unit];
  throw invalid(
    `${flag} ${value}${unit} needs places on the globe (--metric haversine, where the method takes it); a bare number is in the file's units`,
  );
}

/** The settings, with each length as the library takes it. */
export function withLengths(method: MethodEntry, settings: Settings, input: Input): Settings {
  const resolved = { ...settings };
  for (const option of method.options) {
    const given = settings[option.name] as Length | Length[] | undefined;
    if (!('length' in option) || given === undefined) continue;
    const each = (length: Length): number => resolve(`--${kebabCase(option.name)}`, length, input, settings);
    resolved[option.name] = Array.isArray(given) ? given.map(each) : each(given);
  }
  if (typeof settings.height === 'object' && input.metric === 'haversine')
    resolved.height = (resolved.height as number) / metresOfHeight(settings.method);
  return resolved;
}
