/**
 * The library counts points, and the user knows the file's lines. Puts a place in the file for the point that one of
 * the library's messages starts with. `placeIn` gives none for an argument that came from no file.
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
