import { dot } from '../structures/arrays.ts';

/** A map from the clustered space to the plane of the plot. */
export interface Projection {
  axes: [x: string, y: string];
  /** Row-major points to row-major x, y. */
  apply(data: Float64Array): Float64Array;
}

const SAMPLE_ROWS = 2000;
const POWER_STEPS = 40;
const GOLDEN = (Math.sqrt(5) - 1) / 2;
const LATITUDE = /(?<!\p{L})lat(itude)?(?!\p{L})/iu;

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

function projection(
  axes: Projection['axes'],
  dimensions: number,
  place: (point: Float64Array, row: number) => [number, number],
): Projection {
  return {
    axes,
    apply(data) {
      const rows = data.length / dimensions;
      const positions = new Float64Array(2 * rows);
      for (let row = 0; row < rows; row++) {
        positions.set(place(data.subarray(row * dimensions, (row + 1) * dimensions), row), 2 * row);
      }
      return positions;
    },
  };
}

/** One or two columns are shown as they are; more, by their first two principal components. */
export function chooseProjection(data: Float64Array, columns: readonly string[]): Projection {
  const [first, second] = columns;
  if (columns.length === 1) return projection([first, ''], 1, ([x]) => [x, 0]);
  if (columns.length === 2) {
    // Files give latitude first, but on a map it runs upwards.
    return LATITUDE.test(first)
      ? projection([second, first], 2, ([y, x]) => [x, y])
      : projection([first, second], 2, ([x, y]) => [x, y]);
  }
  const sample = centredSample(data, columns.length);
  const across = takeComponent(sample);
  const up = takeComponent(sample);
  return projection(['principal component 1', 'principal component 2'], columns.length, (point) => [
    dot(point, across),
    dot(point, up),
  ]);
}
