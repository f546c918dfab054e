const MARGIN = 28;

/** The middle and half the extent of one axis. Halving first keeps huge values finite. */
function extent(positions: Float64Array, axis: number): { middle: number; half: number } {
  let low = Infinity;
  let high = -Infinity;
  for (let at = axis; at < positions.length; at += 2) {
    low = Math.min(low, positions[at]);
    high = Math.max(high, positions[at]);
  }
  return { middle: low / 2 + high / 2, half: high / 2 - low / 2 };
}

/** Returns a map to pixels that centres `positions`, on one scale for both axes so that lengths are true. */
export function framing(
  positions: Float64Array,
  width: number,
  height: number,
): (points: Float64Array) => Float64Array {
  const x = extent(positions, 0);
  const y = extent(positions, 1);
  const unitsPerPixel = Math.max(x.half / (width / 2 - MARGIN), y.half / (height / 2 - MARGIN)) || 1;
  return (points) =>
    points.map((value, at) =>
      at % 2 === 0
        ? width / 2 + (value - x.middle) / unitsPerPixel
        : height / 2 - (value - y.middle) / unitsPerPixel,
    );
}
