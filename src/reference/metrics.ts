import { invalid, show } from '../base/errors.ts';
import type { Metric } from '../base/types.ts';

const EARTH_RADIUS = 6_371_008.8;
/** Below this, a sum of squares may have lost terms to underflow. */
const LEAST_SAFE_SQUARE = 1e-280;

/** A metric in two steps: each row is prepared once, then lengths are taken between prepared rows. */
export interface Measure {
  prepare(row: number[], index: number): number[];
  length(a: number[], b: number[]): number;
  /** The squared length, or under a spherical metric the squared chord between unit vectors. */
  square(a: number[], b: number[]): number;
  /** The vector in which means are taken, and the row for such a mean. On a sphere a zero mean has none. */
  toVector(row: number[]): number[];
  toRow(mean: number[]): number[] | undefined;
}

const same = (row: number[]): number[] => row;
const FLAT = { prepare: same, square: squaredDistance, toVector: same, toRow: same };
const ANGULAR = {
  ...FLAT,
  length: halfSquaredChord,
  toRow: (mean: number[]) => (largestMagnitude(mean) > 0 ? direction(mean, 0) : undefined),
};
const GLOBE: Measure = {
  prepare: place,
  length: arc,
  square: (a, b) => (2 * Math.sin(arc(a, b) / (2 * EARTH_RADIUS))) ** 2,
  toVector: ([lat, lon]) => [cosine(lat) * cosine(lon), cosine(lat) * sine(lon), sine(lat)],
  toRow: ([x, y, z]) =>
    x || y || z
      ? [Math.atan2(z, Math.hypot(x, y)), Math.atan2(y, x)].map((a) => (a * 180) / Math.PI)
      : undefined,
};

function count(a: number[], holds: (x: number, c: number) => boolean): number {
  let found = 0;
  for (let c = 0; c < a.length; c++) if (holds(a[c], c)) found++;
  return found;
}

const PLAIN: Record<string, Measure['length']> = {
  manhattan: (a, b) => a.reduce((sum, x, c) => sum + Math.abs(x - b[c]), 0),
  hamming: (a, b) => count(a, (x, c) => x !== b[c]) / a.length,
  jaccard: (a, b) => count(a, (x, c) => !x !== !b[c]) / (count(a, (x, c) => x !== 0 || b[c] !== 0) || 1),
};

/** A metric that has no means. */
function plain(length: Measure['length']): Measure {
  const refuse = (): never => {
    throw invalid('this metric has no means');
  };
  return { prepare: same, length, square: (a, b) => length(a, b) ** 2, toVector: refuse, toRow: refuse };
}

export function measureOf(metric: Metric = 'euclidean'): Measure {
  if (metric === 'euclidean') return { ...FLAT, length: euclidean };
  if (metric === 'cosine') return { ...ANGULAR, prepare: direction };
  if (metric === 'correlation') return { ...ANGULAR, prepare: centredDirection };
  if (metric === 'haversine') return GLOBE;
  if (metric === 'manhattan' || metric === 'hamming' || metric === 'jaccard') return plain(PLAIN[metric]);
  if (metric?.quadratic) return quadratic(metric.quadratic);
  throw invalid(`there is no metric ${show(metric)}`);
}

/** A power of two near the largest magnitude, so that dividing by it rounds nothing. */
export function unitOf(values: ArrayLike<number>): number {
  return 2 ** Math.min(1023, Math.max(-1022, Math.floor(Math.log2(largestMagnitude(values)))));
}

function largestMagnitude(values: ArrayLike<number>): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) largest = Math.max(largest, Math.abs(values[i]));
  return largest;
}

function sumOfSquares(values: number[]): number {
  return values.reduce((sum, x) => sum + x * x, 0);
}

function squaredDistance(a: number[], b: number[]): number {
  let sum = 0;
  for (let c = 0; c < a.length; c++) sum += (a[c] - b[c]) * (a[c] - b[c]);
  return sum;
}

function isSafe(square: number): boolean {
  return square >= LEAST_SAFE_SQUARE && square < Infinity;
}

/** sqrt(form(a-b)) for a form of degree two, in units that keep its squares in range. */
function rescaledRoot(a: number[], b: number[], form: (difference: number[]) => number): number {
  const difference = a.map((x, c) => x - b[c]);
  if (!difference.every(Number.isFinite)) return Infinity;
  const unit = unitOf(difference);
  return unit * Math.sqrt(Math.max(0, form(difference.map((x) => x / unit))));
}

/** sqrt(Σ (a-b)²). */
function euclidean(a: number[], b: number[]): number {
  const square = squaredDistance(a, b);
  return isSafe(square) ? Math.sqrt(square) : rescaledRoot(a, b, sumOfSquares);
}

/** sqrt((a-b)'Q(a-b)). */
function quadratic(matrix: readonly ArrayLike<number>[]): Measure {
  const form = (difference: number[]): number => {
    let sum = 0;
    for (let i = 0; i < difference.length; i++) {
      for (let j = 0; j < difference.length; j++) sum += difference[i] * matrix[i][j] * difference[j];
    }
    return sum;
  };
  return {
    ...FLAT,
    prepare(row) {
      if (matrix.length !== row.length || matrix.some((line) => line.length !== row.length)) {
        throw invalid(`the quadratic form must be ${row.length} x ${row.length}`);
      }
      return row;
    },
    length: (a, b) => rescaledRoot(a, b, form),
    square: (a, b) => form(a.map((x, c) => x - b[c])),
  };
}

/** 1 - cos = |u-v|²/2 for unit vectors. This form keeps its digits at small angles. */
function halfSquaredChord(u: number[], v: number[]): number {
  return squaredDistance(u, v) / 2;
}

function direction(row: number[], index: number): number[] {
  const largest = largestMagnitude(row);
  if (largest === 0) throw invalid(`row ${index} is a zero vector, which has no direction`);
  const scaled = row.map((x) => x / largest);
  const norm = Math.sqrt(sumOfSquares(scaled));
  return scaled.map((x) => x / norm);
}

function centredDirection(row: number[], index: number): number[] {
  if (row.every((x) => x === row[0])) throw invalid(`row ${index} is constant, so it has no correlation`);
  // Offsets from one of the row's own values keep their digits far from zero.
  const unit = unitOf(row);
  const offsets = row.map((x) => x / unit - row[0] / unit);
  const mean = offsets.reduce((sum, x) => sum + x, 0) / row.length;
  return direction(
    offsets.map((x) => x - mean),
    index,
  );
}

/** Latitude, and longitude brought into -180..180. */
function place(row: number[], index: number): number[] {
  if (row.length !== 2) throw invalid(`haversine takes latitude and longitude, not ${row.length} columns`);
  if (Math.abs(row[0]) > 90) throw invalid(`row ${index} has latitude ${row[0]}, outside -90 to 90`);
  const longitude = row[1] % 360;
  return [row[0], Math.abs(longitude) > 180 ? longitude - 360 * Math.sign(longitude) : longitude];
}

function sine(degrees: number): number {
  return Math.sin((degrees * Math.PI) / 180);
}

/** Exactly 0 at a right angle, so that a pole is one point. */
function cosine(degrees: number): number {
  return sine(90 - Math.abs(degrees));
}

/**
 * 2R·atan2(sqrt(h), sqrt(1-h)), with h = sin²(Δφ/2) + cos φ₁ cos φ₂ sin²(Δλ/2) and
 * 1-h = sin²((φ₁+φ₂)/2) + cos φ₁ cos φ₂ cos²(Δλ/2). Neither sum cancels, for tiny or antipodal arcs.
 */
function arc([latA, lonA]: number[], [latB, lonB]: number[]): number {
  const direct = Math.abs(lonA - lonB);
  const gap = direct <= 180 ? direct : 180 - Math.abs(lonA) + (180 - Math.abs(lonB));
  const width = Math.sqrt(cosine(latA) * cosine(latB));
  const near = Math.hypot(sine((latA - latB) / 2), width * sine(gap / 2));
  const far = Math.hypot(sine((latA + latB) / 2), width * cosine(gap / 2));
  return 2 * EARTH_RADIUS * Math.atan2(near, far);
}
