/** `forel predict`: labels a file by a saved model. */
import type { Model, Prediction } from '../index.ts';
import { countSizes } from '../structures/labels.ts';
import type { Backends } from './backends.ts';
import { type Products, runBatch } from './batch.ts';
import { describePrediction } from './describe.ts';
import { nameLines } from './file-terms.ts';
import { loadInput } from './input.ts';
import type { Result } from './job.ts';
import { rewording } from './messages.ts';
import { checkHasRows, checkWidth, modelColumns, openModel } from './models.ts';
import { jsonOutput, rowsOutput } from './output.ts';
import { planOutputs } from './plan.ts';
import type { Settings } from './run.ts';
import type { Task } from './task.ts';

async function labelFile(
  model: Model,
  modelFile: string,
  settings: Settings,
  task: Task,
  backends: Backends,
): Promise<Products> {
  const { file } = task;
  const { decimal } = settings;
  const { method, metric, scaling } = model;
  // The library applies the model's scaling.
  const input = await loadInput(file, settings, (table) => ({
    ...modelColumns(model, table, settings),
    scale: 'none',
    metric,
    decimal,
  }));
  checkWidth(model, input);

  const { result, adapter } = await rewording(
    () => backends.compute({ method: 'predict', model, points: input.points, options: {} }, task),
    (message) => nameLines(message, input, new Map([['newPoints', input]])),
  );
  const { labels, backend } = result as Result & Prediction;
  const labelled = { labels, sizes: countSizes(labels, model.sizes.length), backend };
  task.say(describePrediction(labelled));
  if (!settings.json) return { out: rowsOutput(input, labels, settings) };
  return { out: jsonOutput(input, labelled, { model: modelFile, method, adapter, metric, scaling }) };
}

export async function runPredict(modelFile: string, files: string[], settings: Settings): Promise<void> {
  const plan = await planOutputs(files, [modelFile], settings, Boolean(settings.json));
  const model = await openModel(modelFile);
  checkHasRows(modelFile, model);
  await runBatch(files, plan, settings, (task, backends) =>
    labelFile(model, modelFile, settings, task, backends),
  );
}
