import { invalid } from '../base/errors.ts';
import type { Geometry } from './geometry.ts';
import type { Matrix } from './points.ts';
import { arcTangent, cosDegrees, RADIANS, sinDegrees } from './trigonometry.ts';

export const EARTH_RADIUS = 6_371_008.8;
const EARTH_DIAMETER = 2 * EARTH_RADIUS;

function normalize({ size, width, values }: Matrix<Float64Array>, name: string): void {
  if (width !== 2) throw invalid(`haversine needs 2 columns, latitude and longitude; ${name} has ${width}`);
  for (let i = 0; i < size; i++) {
    const latitude = values[2 * i];
    const longitude = values[2 * i + 1];
    if (Math.abs(latitude) > 90) {
      throw invalid(`${name} row ${i} has latitude ${latitude}, outside -90 to 90; latitude comes first`);
    }
    if (Math.abs(longitude) > 360) {
      throw invalid(`${name} row ${i} has longitude ${longitude}, outside -360 to 360`);
    }
    values[2 * i + 1] = Math.abs(latitude) === 90 ? 0 : longitude - 360 * Math.ceil((longitude - 180) / 360);
  }
}

function vectors({ size, values: rows }: Matrix): Matrix {
  const values = new Float64Array(3 * size);
  for (let i = 0; i < size; i++) {
    const ring = cosDegrees(rows[2 * i]);
    values[3 * i] = ring * cosDegrees(rows[2 * i + 1]);
    values[3 * i + 1] = ring * sinDegrees(rows[2 * i + 1]);
    values[3 * i + 2] = sinDegrees(rows[2 * i]);
  }
  return { size, width: 3, values };
}

/** The squared sine of half the angle between two rows, or with `rest` its squared cosine. */
function halfAngle({ values: a }: Matrix, i: number, { values: b }: Matrix, j: number, rest = false): number {
  const west = Math.min(a[2 * i + 1], b[2 * j + 1]);
  const east = Math.max(a[2 * i + 1], b[2 * j + 1]);
  // Across the date line, measure each side from that line, so that a short distance loses no precision.
  const turn = east - west > 180 ? 180 - east + (west + 180) : east - west;
  const rings = cosDegrees(a[2 * i]) * cosDegrees(b[2 * j]);
  if (rest) return sinDegrees((a[2 * i] + b[2 * j]) / 2) ** 2 + rings * cosDegrees(turn / 2) ** 2;
  return sinDegrees(Math.abs(a[2 * i] - b[2 * j]) / 2) ** 2 + rings * sinDegrees(turn / 2) ** 2;
}

function length(a: Matrix, i: number, b: Matrix, j: number): number {
  const h = halfAngle(a, i, b, j);
  // Near the antipode 1 - h cancels.
  const rest = h < 0.5 ? 1 - h : halfAngle(a, i, b, j, true);
  return EARTH_DIAMETER * arcTangent(Math.sqrt(h), Math.sqrt(rest));
}

function centerRow([x, y, z]: Float64Array): Float64Array | undefined {
  if (x === 0 && y === 0 && z === 0) return undefined;
  return Float64Array.of(arcTangent(z, Math.sqrt(x * x + y * y)) / RADIANS, arcTangent(y, x) / RADIANS);
}

/** The arc in metres, 2R·asin(sqrt(sin²(Δφ/2) + cos φ₁·cos φ₂·sin²(Δλ/2))). */
export function haversine(): Geometry {
  return {
    spherical: true,
    normalize,
    vectors,
    length,
    square: (a, i, b, j, scale) => 4 * halfAngle(a, i, b, j) * scale * scale,
    centerRow,
    toLength: (chord) => EARTH_DIAMETER * Math.asin(Math.min(1, chord / 2)),
    toChord: (arc) => 2 * Math.sin(Math.min(Math.PI / 2, arc / EARTH_DIAMETER)),
    curve: 'arc',
    steepChord: 1.96,
    error: 64 * Number.EPSILON,
    floor: 16 * Number.EPSILON,
  };
}
