import { dot, everyNth, identity } from '../../base/arrays.ts';
import { Progress } from '../../base/progress.ts';
import type { Metric } from '../../base/types.ts';
import { CenteredRows } from '../../methods/map/centered.ts';
import { leadingAxes } from '../../methods/map/components.ts';
import { type ColumnScale, UNSCALED } from '../../model/recipe.ts';
import { readSpace } from '../../space/space.ts';
import type { Features } from '../prepare/features.ts';
import { isLatitude } from '../prepare/kinds.ts';
import { asPlace } from '../prepare/places.ts';
import { unwrapping } from './globe.ts';

/** An axis of the plot. When only one column is plotted, the vertical axis has an empty title. */
export interface Axis {
  title: string;
  /** Converts plot coordinates to the file's units. Absent for a principal component or a logarithm. */
  scale?: ColumnScale;
  /** Whether the axis is longitude, plotted against latitude. Values run past 180 if the places cross that meridian. */
  longitude?: boolean;
}

/** A map from the clustered space to the plane of the plot. */
export interface Projection {
  axes: [x: Axis, y: Axis];
  /** The points' row-major x, y. */
  positions: Float64Array;
  /** Projects more points of the same space, such as centres, without normalising them. */
  apply(data: Float64Array): Float64Array;
}

/** Above this many dimensions, two principal components show little, and a UMAP map shows more. */
export const WIDE = 8;
const FEWEST_MAPPED = 50;
/** The number of rows from which the principal components are estimated. A plot needs them only roughly. */
const SAMPLE_ROWS = 2000;
/** The most passes over that sample to find the components. */
const PASSES = 20;

export const MAP_AXES: Projection['axes'] = [{ title: 'UMAP 1' }, { title: 'UMAP 2' }];

export function suitsMap({ data, dimensions }: Features['points']): boolean {
  return dimensions > WIDE && data.length / dimensions >= FEWEST_MAPPED;
}

function mapRows(dimensions: number, place: (point: Float64Array) => [number, number]): Projection['apply'] {
  return (data) => {
    const rows = data.length / dimensions;
    const positions = new Float64Array(2 * rows);
    for (let row = 0; row < rows; row++) {
      positions.set(place(data.subarray(row * dimensions, (row + 1) * dimensions)), 2 * row);
    }
    return positions;
  };
}

/** Whether the metric sees only a row's direction. */
export function isAngular(metric?: Metric): boolean {
  return metric === 'cosine' || metric === 'correlation';
}

/**
 * An equirectangular projection. Longitudes are scaled by the cosine of the median latitude, so that shapes are true
 * there.
 */
function projectPlaces(
  { points: { data }, recipe: { columns, metric } }: Features,
  north: number,
): Projection {
  const [latitudes, longitudes] = [north, 1 - north].map((c) => data.filter((_, at) => at % 2 === c));
  const middle = latitudes.sort()[latitudes.length >> 1];
  // If the method took the degrees as a flat plane, they are shown unchanged.
  const [unwrap, unit] =
    metric === 'haversine'
      ? [unwrapping(longitudes), 1 / Math.max(0.2, Math.cos((middle * Math.PI) / 180))]
      : [Number, 1];
  const apply = mapRows(2, (point) => [unwrap(point[1 - north]) / unit, point[north]]);
  return {
    axes: [
      { title: columns[1 - north], scale: { offset: 0, unit }, longitude: true },
      { title: columns[north], scale: UNSCALED },
    ],
    positions: apply(data),
    apply,
  };
}

/** One or two columns are shown as they are; more, by their first two principal components. */
export async function project(features: Features): Promise<Projection> {
  const {
    points,
    variables,
    recipe: { columns, scaling, metric, readings },
  } = features;
  const place = metric === 'haversine' ? variables : !scaling && asPlace(variables);
  if (place) return projectPlaces(features, variables.indexOf(place[0]));
  if (columns.length <= 2 && !readings?.some(({ level }) => level !== undefined)) {
    const axis = (c: number): Axis =>
      scaling?.[c].log
        ? { title: `logarithm of ${columns[c]}` }
        : { title: columns[c], scale: scaling?.[c] ?? UNSCALED };
    // Latitude comes first, but on a map it runs upwards.
    const [x, y] = columns.length === 2 && isLatitude(columns[0]) ? [1, 0] : [0, 1];
    const apply = mapRows(columns.length, (point) => [point[x], point[y] ?? 0]);
    return {
      axes: [axis(x), y < columns.length ? axis(y) : { title: '' }],
      positions: apply(points.data),
      apply,
    };
  }
  // Rows are normalised first if the metric ignores their length, so that length does not dominate the components.
  const space = readSpace(points, isAngular(metric) ? metric : undefined);
  const progress = Progress.start();
  const [rows] = everyNth(identity(space.size), Math.ceil(space.size / SAMPLE_ROWS));
  const sample = await CenteredRows.of(await space.gather(rows, progress), progress);
  const [across, up] = (await leadingAxes(sample, 2, progress, PASSES)).vectors;
  const apply = mapRows(columns.length, (point) => [dot(point, across), up ? dot(point, up) : 0]);
  return {
    axes: [{ title: 'principal component 1' }, { title: 'principal component 2' }],
    positions: apply(space.toArray()),
    apply,
  };
}
