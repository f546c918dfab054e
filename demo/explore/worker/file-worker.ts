/** The worker that serves the result on the page. It is apart from the one that clusters, which may be busy or ended. */
import { expose } from 'comlink';
import { nearestNeighbors, predict, saveModel } from 'forel';
import { identity, pick } from '../../../src/base/arrays.ts';
import { suitsMap } from '../../../src/table/describe/projection.ts';
import { excerpt, textBeside } from '../../../src/table/describe/topics.ts';
import { placeOf, spell } from '../../../src/table/table.ts';
import { addedColumns, writeTable } from '../../../src/table/write.ts';
import type { Job, Outcome, Profile } from '../job/protocol.ts';
import { type Dataset, datasetFor } from './dataset.ts';
import { profileOf } from './profile.ts';
import { bytesOf } from './table.ts';

export interface Row {
  place: string;
  cells: [name: string, text: string][];
  /** Of wide rows: the nearest others, by their text or their place in the file. */
  nearest: string[];
}

const NEAREST = 3;

async function nearestTo(dataset: Dataset, point: number): Promise<string[]> {
  const { table, points, rows, metric } = dataset;
  if (!suitsMap(points)) return [];
  const own = pick(points.data, [point], points.dimensions);
  const indices = dataset.distances
    ? identity(rows.length).sort((a, b) => own[a] - own[b])
    : (await nearestNeighbors([own], { to: points, metric, count: NEAREST + 1 })).indices;
  const text = textBeside(table, dataset);
  return Array.from(pick(rows, indices.filter((other) => other !== point).subarray(0, NEAREST)), (row) =>
    text ? excerpt(text.cells[row]) : placeOf(table, row),
  );
}

const fileWorker = {
  async row(job: Job, point: number): Promise<Row> {
    const dataset = await datasetFor(job);
    const { table } = dataset;
    const row = dataset.rows[point];
    // A vector's elements say least about a row, and share one line.
    const vectors = new Map<string, string[]>();
    const cells: Row['cells'] = [];
    for (const column of table.columns) {
      const text = column.values ? spell(column.values[row]) : column.cells[row];
      if (column.vector === undefined) cells.push([column.name, text]);
      else if (!vectors.get(column.vector)?.push(text)) vectors.set(column.vector, [text]);
    }
    for (const [name, texts] of vectors) cells.push([`${name}[]`, texts.join(', ')]);
    return { place: placeOf(table, row), cells, nearest: await nearestTo(dataset, point) };
  },

  /** Describes the `most` largest clusters. */
  async profile(job: Job, result: Outcome['result'], most: number): Promise<Profile> {
    return profileOf(await datasetFor(job), result, most);
  },

  async labelled(job: Job, labels: Int32Array): Promise<Blob> {
    const { table, rows } = await datasetFor(job);
    return new Blob([...(await writeTable(table, addedColumns(table, rows, labels)))] as BlobPart[]);
  },

  /** Centres alone where they give the run's labels back, and otherwise the rows too. */
  async model(job: Job, result: Outcome['result']): Promise<Blob> {
    const { points, recipe } = await datasetFor(job);
    const predicted = result.centers && (await predict(result, points)).labels;
    const byRows = predicted?.some((label, row) => label !== result.labels[row]) ?? false;
    return new Blob([saveModel(result, { points, recipe, byRows })]);
  },

  /** The points or distances as the method saw them, and their rows of the file, from 1. */
  async points(job: Job): Promise<Blob> {
    const { points, distances, weights, rows } = await datasetFor(job);
    const { data, dimensions } = points;
    const masses = weights ? `,"weights":[${weights.join()}]` : '';
    return new Blob([
      distances ? `{"size":${distances.size},"condensed":[` : `{"dimensions":${dimensions},"data":[`,
      (distances ? Float64Array.from(distances.condensed) : data).join(),
      `],"rows":[${rows.map((row) => row + 1).join()}]${masses}}\n`,
    ]);
  },

  async input({ source }: Job): Promise<Blob> {
    return new Blob([await bytesOf(source)]);
  },
};

export type FileWorker = typeof fileWorker;

expose(fileWorker);
