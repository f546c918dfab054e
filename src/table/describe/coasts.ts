/** The world's coastlines, from Natural Earth at 1:50,000,000, which is in the public domain. */
import type { Axis } from './projection.ts';

/** Polylines, each as row-major x, y. */
export type Coasts = Float64Array[];

/** The coasts in a plot's plane, whose longitudes may run past 180. They load on first use, and only for places. */
export async function coastsOf([across]: Axis[]): Promise<Coasts> {
  if (!across.longitude) return [];
  const [{ mesh }, land] = await Promise.all([
    import('topojson-client'),
    import('world-atlas/land-50m.json?raw'),
  ]);
  const lines: number[][] = [];
  for (const line of mesh(JSON.parse(land.default)).coordinates) {
    for (const [at, [longitude, latitude]] of line.entries()) {
      // Break the line at the map's edges, where the data closes its polygons with segments that are not coast.
      const isEdge = (x: number): boolean => Math.abs(x) > 179.99;
      if (
        at === 0 ||
        Math.abs(longitude - line[at - 1][0]) > 180 ||
        (isEdge(longitude) && isEdge(line[at - 1][0]))
      )
        lines.push([]);
      lines[lines.length - 1].push(longitude, latitude);
    }
  }
  const unit = across.scale?.unit ?? 1;
  return [-360, 0, 360].flatMap((turn) =>
    lines.map((line) => Float64Array.from(line, (value, at) => (at % 2 ? value : (value + turn) / unit))),
  );
}

/** An SVG path of the coasts that are visible on a plot of this size. Steps under two pixels are merged. */
export function coastPath(
  coasts: Coasts,
  toPixels: (line: Float64Array) => Float64Array,
  width: number,
  height: number,
): string {
  const steps: string[] = [];
  for (const line of coasts) {
    const pixels = toPixels(line);
    let [x, y] = pixels;
    for (let at = 2, down = false; at < pixels.length; at += 2) {
      const [toX, toY] = [pixels[at], pixels[at + 1]];
      if (Math.abs(toX - x) + Math.abs(toY - y) < 2) continue;
      const shows =
        Math.max(x, toX) > 0 && Math.min(x, toX) < width && Math.max(y, toY) > 0 && Math.min(y, toY) < height;
      if (shows)
        steps.push(`${down ? '' : `M${x.toFixed(1)} ${y.toFixed(1)}`} ${toX.toFixed(1)} ${toY.toFixed(1)}`);
      [x, y, down] = [toX, toY, shows];
    }
  }
  return steps.join('');
}
