import { dot } from '../../base/arrays.ts';
import type { Metric } from '../../base/types.ts';
import { type ColumnScale, UNSCALED } from '../../model/recipe.ts';
import { readSpace } from '../../space/space.ts';
import type { Features } from '../prepare/features.ts';
import { isLatitude } from '../prepare/kinds.ts';

/** A single column has no title upwards. */
export interface Axis {
  title: string;
  /** From the plane to the file's units. A principal component or a logarithm has none. */
  scale?: ColumnScale;
}

/** A map from the clustered space to the plane of the plot. */
export interface Projection {
  axes: [x: Axis, y: Axis];
  /** The points' row-major x, y. */
  positions: Float64Array;
  /** The same for more points of that space, such as centres. It does not normalise them. */
  apply(data: Float64Array): Float64Array;
}

const SAMPLE_ROWS = 2000;
const POWER_STEPS = 40;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

function addScaled(target: Float64Array, vector: Float64Array, factor: number): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * vector[i];
}

/** Evenly spaced rows, centred and brought within [-1, 1] so that their squares cannot overflow. */
function centredSample(data: Float64Array, dimensions: number): Float64Array[] {
  const stride = dimensions * Math.ceil(data.length / dimensions / SAMPLE_ROWS);
  const rows: Float64Array[] = [];
  for (let at = 0; at < data.length; at += stride) rows.push(data.slice(at, at + dimensions));
  const mean = new Float64Array(dimensions);
  for (const row of rows) addScaled(mean, row, 1 / rows.length);
  let reach = Number.MIN_VALUE;
  for (const row of rows) {
    addScaled(row, mean, -1);
    for (const value of row) reach = Math.max(reach, Math.abs(value));
  }
  return rows.map((row) => row.map((value) => value / reach));
}

/** The direction of greatest variance, by power iteration. It is then taken out of `rows`. */
function takeComponent(rows: Float64Array[]): Float64Array {
  let direction = rows[0].map((_, column) => 1 + ((column * GOLDEN) % 1));
  for (let step = 0; step < POWER_STEPS; step++) {
    const next = new Float64Array(direction.length);
    for (const row of rows) addScaled(next, row, dot(row, direction));
    const length = Math.sqrt(dot(next, next)) || 1;
    direction = next.map((value) => value / length);
  }
  for (const row of rows) addScaled(row, direction, -dot(row, direction));
  return direction;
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

/** One or two columns are shown as they are; more, by their first two principal components. */
export function project({
  points,
  recipe: { columns, scaling, metric, readings },
}: Pick<Features, 'recipe'> & { points: { data: Float64Array; dimensions: number } }): Projection {
  if (columns.length <= 2 && !readings?.some(({ level }) => level !== undefined)) {
    const axis = (c: number): Axis =>
      scaling?.[c].log
        ? { title: `logarithm of ${columns[c]}` }
        : { title: columns[c], scale: scaling?.[c] ?? UNSCALED };
    // Latitude comes first, but on a map it runs upwards.
    const [x, y] =
      columns.length === 2 && (metric === 'haversine' || isLatitude(columns[0])) ? [1, 0] : [0, 1];
    const apply = mapRows(columns.length, (point) => [point[x], point[y] ?? 0]);
    return {
      axes: [axis(x), y < columns.length ? axis(y) : { title: '' }],
      positions: apply(points.data),
      apply,
    };
  }
  // A row's length must not lead the components where the metric ignores it.
  const data = isAngular(metric) ? readSpace(points, metric).toArray() : points.data;
  const sample = centredSample(data, columns.length);
  const across = takeComponent(sample);
  const up = takeComponent(sample);
  const apply = mapRows(columns.length, (point) => [dot(point, across), dot(point, up)]);
  return {
    axes: [{ title: 'principal component 1' }, { title: 'principal component 2' }],
    positions: apply(data),
    apply,
  };
}
