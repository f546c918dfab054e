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

/** A single column has no title upwards. */
export interface Axis {
  title: string;
  /** From the plane to the file's units. A principal component or a logarithm has none. */
  scale?: ColumnScale;
  /** Whether it is degrees east, beside degrees north. They run past 180 where the places cross that meridian. */
  longitude?: boolean;
}

/** A map from the clustered space to the plane of the plot. */
export interface Projection {
  axes: [x: Axis, y: Axis];
  /** The points' row-major x, y. */
  positions: Float64Array;
  /** The same for more points of that space, such as centres. It does not normalise them. */
  apply(data: Float64Array): Float64Array;
}

/** With more coordinates than this, two principal components are mostly a smear, and a map shows more. */
export const WIDE = 8;
const FEWEST_MAPPED = 50;
/** A picture needs its components no more exactly than this many rows and passes give. */
const [SAMPLE_ROWS, PASSES] = [2000, 20];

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

/** Longitudes shrink by the cosine of the middle latitude, so that shapes there are true. */
function projectPlaces(
  { points: { data }, recipe: { columns, metric } }: Features,
  north: number,
): Projection {
  const [latitudes, longitudes] = [north, 1 - north].map((c) => data.filter((_, at) => at % 2 === c));
  const middle = latitudes.sort()[latitudes.length >> 1];
  // As a flat plane, the rows are shown as the method saw them.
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
  // A row's length must not lead the components where the metric ignores it.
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
