/** The two forms of a command's output: the file's rows with their clusters, or JSON. */
import { clusterColumnName, labelsByRow, writeTable } from '../table/write.ts';
import { type Input, inFileTerms, skippedRows } from './file-terms.ts';
import { writeOutput } from './files.ts';
import { jsonLine } from './json.ts';
import { say } from './messages.ts';

export function writeRows(out: string | undefined, input: Input, labels: Int32Array): Promise<void> {
  const { file, table, rows } = input;
  const name = clusterColumnName(table);
  if (name !== 'cluster') say(`${file} already has a "cluster" column, so the new one is "${name}".`);
  return writeOutput(out, [writeTable(table, labelsByRow(table, rows, labels))]);
}

/** `facts` join those of the input under `run`. */
export function writeJson(
  out: string | undefined,
  input: Input,
  result: object,
  facts: object,
): Promise<void> {
  const { file, columns, scaling, table } = input;
  const run = { file, columns, scaling, rows: table.rowCount, skippedRows: skippedRows(input), ...facts };
  return writeOutput(out, jsonLine({ ...inFileTerms(result, input), run }));
}
