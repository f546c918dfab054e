/** The main output as JSON. */
import { coordinateNames } from '../../table/prepare/coordinates.ts';
import type { Chunks } from '../files/write.ts';
import type { Input } from '../input/load.ts';
import { inFileTerms, skippedRows } from './file-terms.ts';
import { jsonLine } from './json.ts';

/** The result as one line of JSON. Its `run` field describes the input, and includes `facts`. */
export function jsonOutput(input: Input, result: object, facts: object, to?: Input): Chunks {
  const { file, columns, metric, recipe, table } = input;
  const coordinates = recipe.readings?.some(({ level }) => level !== undefined)
    ? coordinateNames(input)
    : undefined;
  const skipped = { rows: table.rowCount, skippedRows: skippedRows(input) };
  const run = { file, columns, coordinates, metric, scaling: recipe.scaling, ...skipped, ...facts };
  return jsonLine({ ...inFileTerms(result, input, to), run });
}
