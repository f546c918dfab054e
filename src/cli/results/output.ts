/** The two forms of a command's output: the file's rows with their clusters, or JSON. */
import { npyAsCsv } from '../../table/npy.ts';
import { clusterColumnName, labelsByRow, writeTable } from '../../table/write.ts';
import type { OutputSettings } from '../files/plan.ts';
import type { Chunks } from '../files/write.ts';
import type { Input } from '../input/load.ts';
import { say } from '../process/messages.ts';
import { inFileTerms, skippedRows } from './file-terms.ts';
import { jsonLine } from './json.ts';

export function rowsOutput(input: Input, labels: Int32Array, { out, outDir }: OutputSettings): Chunks {
  const { file, table, rows } = input;
  const name = clusterColumnName(table);
  if (name !== 'cluster') say(`${file} already has a "cluster" column, so the new one is "${name}".`);
  const byRow = labelsByRow(table, rows, labels);
  // An array is binary, which suits neither a terminal nor a file named as text.
  const binary = outDir !== undefined || /\.npy$/i.test(out ?? '');
  return table.format === 'npy' && !binary ? npyAsCsv(table, byRow) : [writeTable(table, byRow)];
}

/** `facts` join those of the input under `run`. */
export function jsonOutput(input: Input, result: object, facts: object): Chunks {
  const { file, columns, scaling, table } = input;
  const run = { file, columns, scaling, rows: table.rowCount, skippedRows: skippedRows(input), ...facts };
  return jsonLine({ ...inFileTerms(result, input), run });
}
