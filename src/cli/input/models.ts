/** Model files: reading one, reading a table on its terms, and making one from a run. */

import { invalid } from '../../errors.ts';
import { loadModel, type Model, type Prediction, type Predictor, saveModel } from '../../index.ts';
import { equal } from '../../structures/arrays.ts';
import { findColumn, findColumns, listNames } from '../../table/columns.ts';
import type { FeatureOptions } from '../../table/features.ts';
import type { Table } from '../../table/read.ts';
import { unnamed } from '../../table/table.ts';
import { runOnCpu } from '../backends/job.ts';
import { readInput } from '../files/read.ts';
import { say } from '../process/messages.ts';
import { type Input, inFile, splitLists } from './load.ts';

export function openModel(file: string): Promise<Model> {
  return inFile(file, async () => loadModel(new TextDecoder().decode(await readInput(file))));
}

/** The model's columns in this table. The user may repeat the options that chose them, but not contradict them. */
export function modelColumns(model: Model, table: Table, given: FeatureOptions): FeatureOptions {
  const lists = splitLists(table, given);
  if (!model.columns) return lists;
  const find = (names: readonly string[] = []) => names.flatMap((name) => findColumns(table, name));
  const needed = model.columns.map((name) => findColumn(table, name));
  const barred = find([...(lists.exclude ?? []), ...(given.weights === undefined ? [] : [given.weights])]);
  const chosen = new Set((lists.columns ? find(lists.columns) : needed).filter((c) => !barred.includes(c)));
  if (chosen.size !== needed.length || !needed.every((column) => chosen.has(column))) {
    throw invalid(`the model uses ${listNames(needed)}, and the options ask for other columns`);
  }
  return { columns: model.columns };
}

/**
 * A model that names no columns can still tell how many it needs. One that knows them only by number fits any wider
 * file, which may be a mistake or the file that it was made from, so that gets a note.
 */
export function checkWidth(model: Model, { file, table, columns, weights }: Input): void {
  const { dimensions } = model;
  if (dimensions !== undefined && dimensions !== columns.length) {
    throw invalid(`${file}: the model needs ${dimensions} columns, not ${columns.length}; give --columns`);
  }
  const width = table.columns.length;
  const wider = width > columns.length + (weights ? 1 : 0);
  if (model.columns && wider && table.columns.every(({ name }, c) => name === unnamed(c))) {
    say(
      `${file}: Took only ${columns.length} of the ${width} columns, by their places in the model's own file; check that this one is laid out alike.`,
    );
  }
}

export function checkHasRows(file: string, model: Model): void {
  if ((model.rule !== 'nearest-row' && model.rule !== 'nearest-core') || model.points) return;
  throw invalid(`${file}: the model was saved without the rows that ${model.method} needs to label others`);
}

/** The labels that a model gives to rows which are scaled already. */
export async function labelScaled(model: Predictor | Model, { points }: Input): Promise<Int32Array> {
  const unscaled = { ...model, scaling: undefined };
  const result = await runOnCpu({ method: 'predict', model: unscaled, points, options: {} });
  return (result as unknown as Prediction).labels;
}

/** Centres alone where they give the run's labels back, and otherwise the rows too. */
export async function modelText(result: Predictor & Prediction, input: Input): Promise<string> {
  const { points, columns, scaling } = input;
  const byRows = result.centers !== undefined && !equal(await labelScaled(result, input), result.labels);
  return saveModel(result, { points, columns, scaling, byRows });
}
