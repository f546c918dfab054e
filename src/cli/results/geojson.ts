/** Results for a map: the rows as points, and each cluster's outline and centre. */
import { invalid } from '../../base/errors.ts';
import { type Geometry, outlineOf, type Position } from '../../table/describe/globe.ts';
import { placesOf as findPlaces, type PlaceOf } from '../../table/describe/places.ts';
import { type Field, spell } from '../../table/table.ts';
import type { Input } from '../input/load.ts';

/** Matches a number in JSON's syntax that is short enough to keep its digits. A code such as 07030 does not match. */
const NUMBER = /^-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d\d?)?$/;

/** Returns each row's position. Throws if the input has no places, naming the output's `flag`. */
export function placesOf(input: Input, flag: string): PlaceOf {
  const placeOf = findPlaces(input.table, input);
  if (placeOf) return placeOf;
  throw invalid(
    `${input.file}: ${flag} is named as GeoJSON, which needs a latitude and a longitude column in degrees; name them so, or give --metric haversine`,
  );
}

function pointAt(coordinates?: Position): Geometry | null {
  return coordinates ? { type: 'Point', coordinates } : null;
}

function valuesOf({ data }: Field): unknown[] {
  const all = Array.from(data, (value) =>
    typeof value === 'bigint' || typeof value === 'object' ? spell(value) : value,
  );
  const numeric = all.every((value) => typeof value !== 'string' || value === '' || NUMBER.test(value));
  return all.map((value) =>
    value === '' || value === undefined ? null : numeric && typeof value === 'string' ? Number(value) : value,
  );
}

/** A feature for each row of the fields. A name that repeats gets a number. */
function* collectionOf(fields: Field[], geometryOf: (row: number) => Geometry | null): Generator<string> {
  const columns = new Map<string, unknown[]>();
  for (const field of fields) {
    let { name } = field;
    for (let n = 2; columns.has(name); n++) name = `${field.name}_${n}`;
    columns.set(name, valuesOf(field));
  }
  yield '{"type":"FeatureCollection","features":[';
  for (let row = 0; row < fields[0].data.length; row++) {
    const properties = Object.fromEntries(Array.from(columns, ([name, values]) => [name, values[row]]));
    yield `${row > 0 ? ',' : ''}\n${JSON.stringify({ type: 'Feature', properties, geometry: geometryOf(row) })}`;
  }
  yield '\n]}\n';
}

export function pointsText({ table }: Input, placeOf: PlaceOf, added: Field[]): Iterable<string> {
  const own = table.fields ?? table.columns.map(({ name, cells }) => ({ name, data: cells }));
  return collectionOf([...own, ...added], (row) => pointAt(placeOf(row)));
}

/** The mean position on the sphere: the direction of the sum of the places' unit vectors. */
function meanOf(places: Position[]): Position {
  const sum = (of: (x: number, y: number) => number): number =>
    places.reduce((total, [x, y]) => total + of((x * Math.PI) / 180, (y * Math.PI) / 180), 0);
  const [a, b, c] = [
    sum((x, y) => Math.cos(y) * Math.cos(x)),
    sum((x, y) => Math.cos(y) * Math.sin(x)),
    sum((_, y) => Math.sin(y)),
  ];
  return [(Math.atan2(b, a) * 180) / Math.PI, (Math.atan2(c, Math.hypot(a, b)) * 180) / Math.PI];
}

/** All outlines, then all centres, each with its cluster's `fields`. Without its own `center`, a cluster has its places' mean. */
export function zonesText(
  fields: Field[],
  clusters: { places: Position[]; center?: Position }[],
): Iterable<string> {
  const twice = fields.map(({ name, data }) => ({ name, data: [...Array.from(data), ...Array.from(data)] }));
  const part = { name: 'part', data: ['outline', 'center'].flatMap((name) => clusters.map(() => name)) };
  return collectionOf([...twice.slice(0, 2), part, ...twice.slice(2)], (row) => {
    const { places, center } = clusters[row % clusters.length];
    if (places.length === 0) return null;
    return row < clusters.length ? outlineOf(places) : pointAt(center ?? meanOf(places));
  });
}
