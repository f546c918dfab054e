/** Turns any input of `prepare` into a table. */

import { invalid, show } from '../base/errors.ts';
import { readRecords } from './fields.ts';
import { readJson } from './json/read.ts';
import { completed, readTable } from './read.ts';
import { type ReadOptions, spell, type Table } from './table.ts';

interface GeoJson {
  type: string;
  features?: readonly object[];
  geometry?: object | null;
  properties?: object | null;
  crs?: object;
}

export type Input = string | Uint8Array | ArrayBuffer | readonly object[] | GeoJson;

/**
 * Describes a wrong argument for an error message. An object's class, such as Response, hints at the step that the
 * caller forgot.
 */
export function showKind(value: unknown): string {
  if (value instanceof Promise) return 'a promise; await it first';
  const kind = Object.prototype.toString.call(value).slice('[object '.length, -1);
  return show(value) === 'an object' && kind !== 'Object' ? `an object of the class ${kind}` : show(value);
}

function readText(text: string, options: ReadOptions): Promise<Table> {
  // A single line is a table only if it is JSON, or a row that is known to have no header.
  if (/^[^[{\s][^\r\n]*$/.test(text.trimStart()) && options.header !== false) {
    throw invalid(
      `prepare takes a file's text, not a path or URL, and ${show(text.slice(0, 100))} is a single line; read or fetch the file first`,
    );
  }
  return readTable(new TextEncoder().encode(text), { ...options, encoding: 'utf-8' });
}

function isFeature(value: unknown): boolean {
  return (value as GeoJson | null)?.type === 'Feature' && (value as GeoJson).geometry !== undefined;
}

/** The features go through the reader of GeoJSON files, so that both give the same columns. */
function readFeatures(features: unknown, crs?: object): Table {
  if (!Array.isArray(features)) throw invalid(`features must be an array, not ${show(features)}`);
  const plain = features.map((feature, at) => {
    if (!isFeature(feature))
      throw invalid(`feature ${at} is ${show(feature)}, not a Feature with a geometry`);
    const { type, geometry, properties } = feature;
    if (geometry !== null && geometry.type !== 'Point')
      throw invalid(`feature ${at} has the geometry ${show(geometry.type)}; only points can be clustered`);
    return { type, geometry, properties };
  });
  let text: string;
  try {
    text = spell({ crs, features: plain });
  } catch (cause) {
    throw invalid(`the features cannot be read as JSON (${(cause as Error).message})`);
  }
  const table = readJson({ text, bytes: new Uint8Array(), encoding: 'utf-8' }, { records: 'features' });
  return { ...table, format: 'records' };
}

export async function tableFrom(input: Input, options: ReadOptions): Promise<Table> {
  if (typeof input === 'string') return readText(input, options);
  if (input instanceof Uint8Array) return readTable(input, options);
  if (input instanceof ArrayBuffer) return readTable(new Uint8Array(input), options);
  if (Array.isArray(input)) return completed(isFeature(input[0]) ? readFeatures(input) : readRecords(input));
  const { type, features, crs } = (input ?? {}) as GeoJson;
  if (type === 'FeatureCollection') return completed(readFeatures(features, crs));
  if (type === 'Feature') return completed(readFeatures([input], crs));
  const given = typeof type === 'string' && 'coordinates' in input ? `a bare ${type}` : showKind(input);
  const advice = given === 'an object' ? '; put a single record in an array' : '';
  throw invalid(
    `prepare takes a file's text or bytes, an array of records, or GeoJSON features, not ${given}${advice}`,
  );
}
