// Engines differ in the last bit of Math.sin and its kin, which would break ties differently in Node and
// in a browser. These use only operations that IEEE 754 fixes, and are exact at multiples of 90 degrees.

export const RADIANS = Math.PI / 180;

/** sin(degrees + 90·quarters), by Taylor series within 45 degrees of an axis. */
function sinTurned(degrees: number, quarters: number): number {
  const nearest = Math.round(degrees / 90);
  const x = (degrees - 90 * nearest) * RADIANS;
  const quadrant = (nearest + quarters) & 3;
  let sum = 1;
  for (let n = quadrant & 1 ? 16 : 17; n > 1; n -= 2) sum = 1 - (sum * x * x) / (n * (n - 1));
  return (quadrant & 1 ? sum : sum * x) * (quadrant & 2 ? -1 : 1) + 0;
}

export const sinDegrees = (degrees: number): number => sinTurned(degrees, 0);
export const cosDegrees = (degrees: number): number => sinTurned(degrees, 1);

/** atan2 in radians: two halvings of the angle, then the series. */
export function arcTangent(y: number, x: number): number {
  if (y < 0) return -arcTangent(-y, x);
  if (x < 0) return Math.PI - arcTangent(y, -x);
  if (y > x) return Math.PI / 2 - arcTangent(x, y);
  if (y === 0) return 0;
  let t = y / x;
  t /= 1 + Math.sqrt(1 + t * t);
  t /= 1 + Math.sqrt(1 + t * t);
  let sum = 0;
  for (let n = 23; n > 0; n -= 2) sum = 1 / n - t * t * sum;
  return 4 * t * sum;
}
