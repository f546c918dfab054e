/** Latitude and longitude. */
import { invalid, show } from '../../base/errors.ts';
import { EARTH_RADIUS } from '../../space/haversine.ts';
import { words } from '../columns.ts';
import { type Column, placeOf, type Table } from '../table.ts';
import { axisOf, isLatitude, isLongitude } from './kinds.ts';
import type { Variable } from './variables.ts';

/** Metres per unit, for the units that a distance between places may be given in. */
export const METRES: Readonly<Record<string, number>> = { m: 1, km: 1000, ft: 0.3048, mi: 1609.344 };

/** A length's number, and its unit in lower case if it has one: "10 KM" gives "10" and "km". */
export function splitUnit(text: string): [digits: string, unit?: string] {
  const parts = /^(.*[\d.])\s*([a-z]+)$/i.exec(text.trim());
  return parts ? [parts[1], parts[2].toLowerCase()] : [text];
}

/** The metres in one unit of a dendrogram's height between places. Ward's heights are chords of the unit sphere. */
export function metresOfHeight(linkage: unknown = 'ward'): number {
  return linkage === 'ward' ? EARTH_RADIUS : 1;
}

const within = ({ values }: Variable, limit: number): boolean =>
  !values.some((value) => Math.abs(value) > limit);

/**
 * The latitude and longitude columns, in that order, if there is just one of each. A one-word name such as `lat` wins
 * over `lat error`.
 */
export function namedPlace(columns: readonly Column[]): Column[] | undefined {
  const [latitudes, longitudes] = [isLatitude, isLongitude].map((is) => {
    const named = columns.filter(({ name }) => is(name));
    return named.length > 1 ? named.filter(({ name }) => !words(name).includes(' ')) : named;
  });
  const found = latitudes.length === 1 && longitudes.length === 1 && latitudes[0] !== longitudes[0];
  return found ? [latitudes[0], longitudes[0]] : undefined;
}

/** Whether the values are out of range for degrees. Gaps are not. */
export function isOffGlobe(latitude: number, longitude: number): boolean {
  return Math.abs(latitude) > 90 || Math.abs(longitude) > 360;
}

/**
 * The features with latitude first, if they are exactly a latitude and a longitude: by name, and by the range of most
 * rows. A row of totals or a typing error must not turn the globe into a plane.
 */
export function asPlace(variables: readonly Variable[]): Variable[] | undefined {
  const named = variables.length === 2 && namedPlace(variables.map(({ column }) => column));
  if (!named || named[0].projected) return undefined;
  const [latitude, longitude] = variables[0].column === named[0] ? variables : variables.toReversed();
  const balance = latitude.values.reduce(
    (sum, north, row) =>
      Number.isNaN(north) ? sum : sum + (isOffGlobe(north, longitude.values[row]) ? -1 : 1),
    0,
  );
  return balance > 0 ? [latitude, longitude] : undefined;
}

/** Refuses places of which one of `rows` is out of range, and GeoJSON points that have their latitude first. */
export function checkPlaces(table: Table, variables: readonly Variable[], rows: Int32Array): void {
  const [x, y] = variables;
  const isGeometry =
    variables.length === 2 && variables.every(({ column }) => column.geometry && !column.projected);
  const swapped = isGeometry && isLongitude(x.column.name) && within(x, 90) && within(y, 180);
  const [latitude, longitude] = asPlace(variables) ?? (swapped ? [y, x] : []);
  const row = latitude && rows.find((each) => isOffGlobe(latitude.values[each], longitude.values[each]));
  if (row === undefined) return;
  const order = latitude.column.geometry ? ' (GeoJSON has the longitude first)' : '';
  throw invalid(
    `${placeOf(table, row)} has latitude ${show(latitude.values[row])} and longitude ${show(longitude.values[row])}, which is not on the globe${order}; correct it, or give --metric euclidean for a flat plane`,
  );
}

/**
 * Orders the two features for haversine, latitude first. Their names decide, then the user's order if `listed`, then
 * their ranges.
 */
export function latitudeFirst(variables: readonly Variable[], listed: boolean): Variable[] {
  if (variables.length !== 2 || variables.some(({ level }) => level !== undefined)) {
    throw invalid(
      listed
        ? `haversine takes two columns, latitude and longitude, not ${variables.length}`
        : 'haversine needs one latitude and one longitude column; name them so in the file (or give --columns, latitude first)',
    );
  }
  const [a, b] = variables;
  const [first, second] = [a.column.name, b.column.name];
  if (isLatitude(second) || isLongitude(first)) return [b, a];
  if (listed || isLatitude(first) || isLongitude(second)) return [a, b];
  return within(b, 90) && (!within(a, 90) || axisOf(first) === 'x') ? [b, a] : [a, b];
}
