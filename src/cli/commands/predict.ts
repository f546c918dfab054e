/** `forel predict`: labels a file by a saved model. */

import { countSizes } from '../../base/labels.ts';
import type { Model, Prediction } from '../../index.ts';
import type { Result } from '../backends/job.ts';
import { planOutputs } from '../files/plan.ts';
import { checkHasRows, loadForModel, openModel } from '../input/models.ts';
import { rewording } from '../process/messages.ts';
import { nameLines } from '../results/file-terms.ts';
import { jsonOutput } from '../results/json-output.ts';
import { describePrediction } from '../results/notes.ts';
import { planRows } from '../results/rows.ts';
import { type FileRun, type Products, runBatch } from './batch.ts';
import type { Settings } from './settings.ts';

async function labelFile(
  model: Model,
  modelFile: string,
  settings: Settings,
  { task, backends, paths }: FileRun,
): Promise<Products> {
  const input = await loadForModel(task.file, model, settings);
  const makeRows = settings.json
    ? undefined
    : await planRows(input, paths.out, { ...settings, init: modelFile });
  const { result, adapter } = await rewording(
    () => backends.compute({ method: 'predict', model, points: input.points, options: {} }, task),
    (message) => nameLines(message, input, new Map([['newPoints', input]])),
  );
  const { labels, lengths, memberships, backend, fallback } = result as Result & Prediction;
  const labelled = {
    labels,
    lengths,
    memberships,
    sizes: countSizes(labels, model.sizes.length),
    backend,
    fallback,
  };
  const out = makeRows
    ? await makeRows(labels)
    : jsonOutput(input, labelled, { model: modelFile, method: model.method, adapter });
  return { out, result: describePrediction(labelled) };
}

export async function runPredict(modelFile: string, files: string[], settings: Settings): Promise<void> {
  const plan = await planOutputs(files, [modelFile], settings, Boolean(settings.json));
  const model = await openModel(modelFile);
  checkHasRows(modelFile, model);
  await runBatch(files, plan, settings, (fileRun) => labelFile(model, modelFile, settings, fileRun));
}
