/** The worker that serves the result on the page. It is apart from the one that clusters, which may be busy or ended. */
import { expose } from 'comlink';
import { predict, saveModel } from 'forel';
import { findColumn } from '../../../src/table/columns.ts';
import { placeOf, spell } from '../../../src/table/table.ts';
import { addedColumns, writeTable } from '../../../src/table/write.ts';
import type { Job, Outcome } from '../job/protocol.ts';
import { datasetFor } from './dataset.ts';
import { bytesOf } from './table.ts';

export interface Row {
  place: string;
  cells: [name: string, text: string][];
  /** How many more cells the row has. */
  unlisted: number;
}

const LISTED_CELLS = 18;

const fileWorker = {
  async row(job: Job, point: number): Promise<Row> {
    const { table, rows } = await datasetFor(job);
    // A vector's elements say least about a row.
    const listed = table.columns
      .toSorted((a, b) => Number(!!a.vector) - Number(!!b.vector))
      .slice(0, LISTED_CELLS);
    return {
      place: placeOf(table, rows[point]),
      cells: listed.map((column) => [
        column.name,
        column.values ? spell(column.values[rows[point]]) : column.cells[rows[point]],
      ]),
      unlisted: table.columns.length - listed.length,
    };
  },

  async labelled(job: Job, labels: Int32Array): Promise<Blob> {
    const { table, rows } = await datasetFor(job);
    return new Blob([...(await writeTable(table, addedColumns(table, rows, labels)))] as BlobPart[]);
  },

  /** Centres alone where they give the run's labels back, and otherwise the rows too. */
  async model(job: Job, result: Outcome['result']): Promise<Blob> {
    const { table, points, columns, recipe } = await datasetFor(job);
    // A model finds its columns by name, so no two may share one.
    for (const name of columns) findColumn(table, name);
    const predicted = result.centers && (await predict(result, points)).labels;
    const byRows = predicted?.some((label, row) => label !== result.labels[row]) ?? false;
    return new Blob([saveModel(result, { points, recipe, byRows })]);
  },

  /** The points as the method saw them. */
  async points(job: Job): Promise<Blob> {
    const { points, weights } = await datasetFor(job);
    const { data, dimensions } = points;
    const masses = weights ? `,"weights":[${weights.join()}]` : '';
    return new Blob([`{"dimensions":${dimensions},"data":[`, data.join(), `]${masses}}\n`]);
  },

  async input({ source }: Job): Promise<Blob> {
    return new Blob([await bytesOf(source)]);
  },
};

export type FileWorker = typeof fileWorker;

expose(fileWorker);
