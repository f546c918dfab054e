/** `forel predict`: labels a file by a saved model. */
import type { Model, Prediction } from '../../index.ts';
import { countSizes } from '../../structures/labels.ts';
import type { Backends } from '../backends/backends.ts';
import type { Result } from '../backends/job.ts';
import { planOutputs } from '../files/plan.ts';
import { loadInput } from '../input/load.ts';
import { checkHasRows, checkWidth, modelColumns, openModel } from '../input/models.ts';
import { rewording } from '../process/messages.ts';
import type { Task } from '../process/task.ts';
import { nameLines } from '../results/file-terms.ts';
import { describePrediction } from '../results/notes.ts';
import { jsonOutput, rowsOutput } from '../results/output.ts';
import { type Products, runBatch } from './batch.ts';
import type { Settings } from './settings.ts';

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
