/** Model files: opening one, preparing a table as the model requires, and saving one from a run. */

import { equal } from '../../base/arrays.ts';
import { invalid } from '../../base/errors.ts';
import {
  type Clustering,
  loadModel,
  type Model,
  type Prediction,
  type Predictor,
  saveModel,
} from '../../index.ts';
import { scaleValue } from '../../model/recipe.ts';
import { findColumn, findColumns, listNames } from '../../table/columns.ts';
import type { FeatureOptions } from '../../table/prepare/options.ts';
import { widthsOf } from '../../table/prepare/variables.ts';
import type { ReadOptions, Table } from '../../table/read.ts';
import { type Result, runJob } from '../backends/job.ts';
import { readInput } from '../files/read.ts';
import { sayOf } from '../process/messages.ts';
import { type Input, inFile, loadInput, splitLists } from './load.ts';

export function openModel(file: string): Promise<Model> {
  return inFile(file, async () => loadModel(new TextDecoder().decode(await readInput(file))));
}

/**
 * The feature options that the model requires. The user may repeat the options that chose its columns, but not
 * contradict them.
 */
function modelColumns(model: Model, table: Table, given: FeatureOptions): FeatureOptions {
  const lists = splitLists(table, given);
  if (!model.columns)
    return {
      ...lists,
      metric: model.metric,
      scale: 'none',
      missing: 'skip',
      categories: false,
      keepCodes: true,
    };
  const find = (names: readonly string[] = []) => names.flatMap((name) => findColumns(table, name));
  const needed = [...new Set(model.columns)].map((name) => findColumn(table, name));
  const barred = find([...(lists.exclude ?? []), ...(given.weights === undefined ? [] : [given.weights])]);
  const chosen = new Set((lists.columns ? find(lists.columns) : needed).filter((c) => !barred.includes(c)));
  if (chosen.size !== needed.length || !needed.every((column) => chosen.has(column))) {
    throw invalid(`the model uses ${listNames(needed)}, and the options ask for other columns`);
  }
  return { recipe: model.recipe };
}

/**
 * Checks that the input has the model's number of dimensions. A model that knows its columns only by position, and not
 * its file's width, fits any wider file. That may or may not be a mistake, so it gets a note.
 */
function checkWidth(model: Model, { file, table, columns, points, weights }: Input): void {
  const { dimensions } = model;
  if (dimensions !== undefined && dimensions !== points.dimensions) {
    throw invalid(`${file}: the model needs ${dimensions} columns, not ${columns.length}; give --columns`);
  }
  const width = table.columns.length;
  const wider = width > columns.length + (weights ? 1 : 0);
  if (model.columns && !model.readings && wider && widthsOf(table).has(undefined)) {
    sayOf(
      file,
      `Took only ${columns.length} of the ${width} columns, by their places in the model's own file; check that this one is laid out alike.`,
    );
  }
}

export function checkHasRows(file: string, model: Model): void {
  if ((model.rule !== 'nearest-row' && model.rule !== 'nearest-core') || model.points) return;
  throw invalid(`${file}: the model was saved without the rows that ${model.method} needs to label others`);
}

export async function labelsUnder(model: Predictor | Model, { points }: Input): Promise<Int32Array> {
  return ((await runJob({ method: 'predict', model, points, options: {} })) as Result & Prediction).labels;
}

/** The model's JSON. It holds only the centres if they reproduce the run's labels, and otherwise the rows too. */
export async function modelText(result: Predictor & Clustering, input: Input): Promise<string> {
  const { file, points, recipe } = input;
  const byRows =
    result.byRows ??
    (result.centers !== undefined && !equal(await labelsUnder(result, input), result.labels));
  const text = saveModel(result, { points, recipe, byRows });
  if (text.includes('\n  "points": [')) {
    sayOf(file, "The model holds the features of this file's rows, so share it only as you would the data.");
  }
  return text;
}

/** Loads a file and prepares its rows in the same way as the model's training rows. */
export async function loadForModel(
  file: string,
  model: Model,
  settings: FeatureOptions & ReadOptions,
): Promise<Input> {
  const { weights, missing, decimal } = settings;
  const input = await loadInput(file, settings, (table) => ({
    weights,
    missing,
    decimal,
    ...modelColumns(model, table, settings),
  }));
  checkWidth(model, input);
  const { scaling } = model;
  if (model.columns || !scaling) return input;
  const data = input.points.data.map((value, at) => scaleValue(value, scaling[at % scaling.length]));
  return { ...input, points: { ...input.points, data }, recipe: { ...input.recipe, scaling } };
}
