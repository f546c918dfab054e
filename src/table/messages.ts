/**
 * Replaces the point's index at the start of a library error message with its place in the file, such as a line number.
 * `placeIn` returns undefined for an argument that did not come from a file.
 */
export function namePlace(
  message: string,
  placeIn: (argument: string, point: number) => string | undefined,
): string {
  return message
    .replace(/^the weight of row (\d+) is/, (whole, point: string) => {
      const place = placeIn('points', Number(point));
      return place ? `${place} has the weight` : whole;
    })
    .replace(
      /^(\w+) row (\d+)/,
      (whole, argument: string, point: string) => placeIn(argument, Number(point)) ?? whole,
    );
}
