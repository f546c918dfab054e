/** From the coordinates that a method saw, back to the file's columns and units. */
import { UNSCALED, unscaleValue } from '../../model/recipe.ts';
import type { Features } from './features.ts';
import { nameOf } from './variables.ts';

/**
 * The coordinates' indices in the order of `columns`. The orders differ only when latitude was moved first in the
 * points.
 */
function fileOrder({ columns, variables }: Features): number[] {
  const order = variables.map((_, c) => c);
  return variables[0].column.name === columns[0] ? order : order.reverse();
}

export function coordinateNames(features: Features): string[] {
  return fileOrder(features).map((c) => nameOf(features.variables[c]));
}

/**
 * Converts row-major centres to the file's units, in the order of `coordinateNames`. A level's coordinate becomes its
 * share.
 */
export function inFileUnits(features: Features, centers: Float64Array): Float64Array {
  const order = fileOrder(features);
  return centers.map((_, at) => {
    const place = at % order.length;
    return unscaleValue(
      centers[at - place + order[place]],
      features.recipe.scaling?.[order[place]] ?? UNSCALED,
    );
  });
}
