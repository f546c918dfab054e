/** Where the rows are, and what the file calls each cluster of places. */

import { greatest, sum } from 'd3-array';
import { isMissing } from '../numbers.ts';
import type { Features } from '../prepare/features.ts';
import { asPlace, isOffGlobe, namedPlace } from '../prepare/places.ts';
import type { Variable } from '../prepare/variables.ts';
import { type Column, type Table, tally } from '../table.ts';
import { readValues } from '../values.ts';
import { figure } from './figures.ts';
import { type Position, wrapped } from './globe.ts';
import { categoryPhrase } from './phrases.ts';
import { profileOf, spreadOfLongitudes } from './profiles.ts';

/** A row's place, if it has one. */
export type PlaceOf = (row: number) => Position | undefined;

const MOST_NAMES = 3;
/** The least share of a cluster's rows that a name must cover. */
const LEAST_SHARE = 0.05;
/** The least score (see `placeNames`) at which a column names a cluster. */
const LEAST_SCORE = 0.1;
/** The most characters that a text may have to count as a name. */
const LONGEST_NAME = 60;
const WORD = /(^| )[\p{L}\p{M}'’-]{2,}($|[ ,])/u;
/** The precisions to try for a position, in degrees: from about a kilometre to about a decimetre. */
const STEPS = [1e-2, 1e-3, 1e-4, 1e-5, 1e-6];

/** Latitude and longitude, if they are the features. */
export function placeFeatures({ variables, metric }: Features): Variable[] | undefined {
  return metric === 'haversine' ? variables : asPlace(variables);
}

/**
 * Returns each row's position, from the features or else from the table's latitude and longitude columns. Throws if
 * those have bad cells.
 */
export function placesOf(table: Table, features: Features): PlaceOf | undefined {
  const { variables } = features;
  const read = (column: Column): Variable =>
    variables.find((each) => each.column === column) ?? {
      ...readValues(table, [column], variables[0].decimal)[0],
      column,
    };
  const place = placeFeatures(features) ?? asPlace(namedPlace(table.columns)?.map(read) ?? []);
  if (!place) return undefined;
  const [latitudes, longitudes] = place.map(({ values }) => values);
  return (row) =>
    Number.isNaN(latitudes[row] + longitudes[row]) || isOffGlobe(latitudes[row], longitudes[row] % 360)
      ? undefined
      : [wrapped(longitudes[row]), latitudes[row]];
}

/** "around 61.36, −152.77", with as many decimals as tell the clusters apart. */
export function positionPhrases(
  [latitude, longitude]: Variable[],
  rows: Int32Array,
  members: readonly Int32Array[],
): string[] {
  const north = profileOf(latitude, rows, members).stats;
  const east = profileOf(longitude, rows, members, { measure: spreadOfLongitudes }).stats;
  const choices = STEPS.map((step) =>
    north.map(({ mean }, at) => `around ${figure(mean, step)}, ${figure(wrapped(east[at].mean), step)}`),
  );
  return greatest(choices, (phrases) => new Set(phrases).size) as string[];
}

/** What follows the last comma: the region of "10 km N of Anza, CA". */
export function lastPart(cell: string): string {
  return cell.slice(cell.lastIndexOf(',') + 1).trim();
}

/** Each point's cell, and if cells have commas also its last part. */
function namesIn({ cells }: Column, rows: Int32Array): string[][] {
  const whole = Array.from(rows, (row) => cells[row]);
  if (!whole.some((cell) => cell.includes(', '))) return [whole];
  return [whole, whole.map(lastPart)];
}

function isName(text: string): boolean {
  return text.length <= LONGEST_NAME && /\p{L}/u.test(text) && !isMissing(text);
}

function unusedTexts({ columns }: Table, { variables }: Features): Column[] {
  const used = new Set(variables.map(({ column }) => column));
  return columns.filter((column) => !column.values && column.vector === undefined && !used.has(column));
}

/**
 * Returns a function that names a row by its longest unique cell that contains a word. A code such as "us70x" is not a
 * word.
 */
export function rowNames(table: Table, features: Features): (row: number) => string | undefined {
  const texts = unusedTexts(table, features).map(({ cells }) => ({ cells, counts: new Map(tally(cells)) }));
  return (row) =>
    greatest(
      texts
        .flatMap(({ cells, counts }) => (counts.get(cells[row]) === 1 ? cells[row] : []))
        .filter((cell) => isName(cell) && WORD.test(cell)),
      ({ length }) => length,
    );
}

/**
 * For each cluster, the text column that names it best, and its commonest values there: "state is always AK". With p
 * a value's share of the cluster and q its share of all rows, a column scores Σ p·ln(p/q). A value does not count if it
 * occurs only once in the file, as an identifier does, or in only one of a cluster's several rows.
 */
export function placeNames(
  table: Table,
  features: Features,
  members: readonly Int32Array[],
): ({ column: Column; phrase: string } | undefined)[] {
  const { rows } = features;
  const candidates = unusedTexts(table, features).flatMap((column) =>
    namesIn(column, rows).map((names) => {
      const overall = new Map(tally(names).filter(([name, count]) => count > 1 && isName(name)));
      return members.map((points) => {
        const q = (name: string): number => (overall.get(name) ?? Infinity) / rows.length;
        const shares = tally(Array.from(points, (point) => names[point]))
          .filter(([, count]) => count > 1 || count === points.length)
          .map(([name, count]): [string, number] => [name, count / points.length])
          .filter(([name, p]) => p >= LEAST_SHARE && p > q(name))
          .slice(0, MOST_NAMES);
        return { column, shares, score: sum(shares, ([name, p]) => p * Math.log(p / q(name))) };
      });
    }),
  );
  return members.map((_, cluster) => {
    const best = greatest(candidates, (each) => each[cluster].score)?.[cluster];
    if (!best || best.score < LEAST_SCORE) return undefined;
    return { column: best.column, phrase: categoryPhrase(best.column.name, best.shares) };
  });
}
