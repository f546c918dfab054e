/** Places on a flat map, with no seam where they cross the 180th meridian. */
import { polygonHull } from 'd3-polygon';

export type Position = [longitude: number, latitude: number];

/** The GeoJSON geometries that an outline can be. */
export type Geometry =
  | { type: 'Point'; coordinates: number[] }
  | { type: 'LineString'; coordinates: number[][] }
  | { type: 'MultiLineString'; coordinates: number[][][] }
  | { type: 'Polygon'; coordinates: number[][][] }
  | { type: 'MultiPolygon'; coordinates: number[][][][] };

/** The same longitude in the range -180 to 180. */
export function wrapped(longitude: number): number {
  return Math.abs(longitude) <= 180 ? longitude : longitude - 360 * Math.round(longitude / 360);
}

/**
 * Returns a function that adds 360 to longitudes west of the widest gap among the given ones, so that the map's edge
 * falls in that gap.
 */
export function unwrapping(longitudes: Float64Array): (longitude: number) => number {
  const sorted = longitudes.map(wrapped).sort();
  let [widest, seam] = [sorted[0] + 360 - sorted[sorted.length - 1], -Infinity];
  for (let at = 1; at < sorted.length; at++)
    if (sorted[at] - sorted[at - 1] > widest)
      [widest, seam] = [sorted[at] - sorted[at - 1], sorted[at] / 2 + sorted[at - 1] / 2];
  return (longitude) => wrapped(longitude) + (wrapped(longitude) < seam ? 360 : 0);
}

/** The corners of the convex hull, anticlockwise. */
function hullOf(places: Position[]): Position[] {
  const distinct = [...new Map(places.map((place) => [place.join(), place])).values()];
  return polygonHull(distinct)?.reverse() ?? distinct;
}

/** The places' convex hull as GeoJSON, cut at the 180th meridian as RFC 7946 asks. With no area it is a point or a line. */
export function outlineOf(places: Position[]): Geometry {
  const unwrap = unwrapping(Float64Array.from(places, ([longitude]) => longitude));
  const hull = hullOf(places.map(([longitude, latitude]) => [unwrap(longitude), latitude]));
  const crossings = hull.flatMap(([x, y], at): Position[] => {
    const [toX, toY] = hull[(at + 1) % hull.length];
    return (x - 180) * (toX - 180) < 0 ? [[180, y + ((toY - y) * (180 - x)) / (toX - x)]] : [];
  });
  const sides = [1, -1].filter((side) => hull.some(([x]) => side * (180 - x) > 0));
  const parts = (sides.length > 0 ? sides : [1]).map((side) =>
    hullOf([...hull, ...crossings.slice(0, hull.length - 1)].filter(([x]) => side * (180 - x) >= 0)).map(
      ([x, y]) => [side > 0 ? x : x - 360, y],
    ),
  );
  if (hull.length === 1) return { type: 'Point', coordinates: parts[0][0] };
  if (hull.length === 2)
    return parts.length > 1
      ? { type: 'MultiLineString', coordinates: parts }
      : { type: 'LineString', coordinates: parts[0] };
  const polygons = parts.map((ring) => [[...ring, ring[0]]]);
  return parts.length > 1
    ? { type: 'MultiPolygon', coordinates: polygons }
    : { type: 'Polygon', coordinates: polygons[0] };
}
