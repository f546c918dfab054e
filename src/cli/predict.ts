/** `forel predict`: labels a file by a saved model. */
import type { Prediction } from '../index.ts';
import { countSizes } from '../structures/labels.ts';
import { compute } from './backends.ts';
import { describePrediction } from './describe.ts';
import { nameLines } from './file-terms.ts';
import { checkOutput } from './files.ts';
import { loadInput } from './input.ts';
import type { Result } from './job.ts';
import { rewording, say } from './messages.ts';
import { checkHasRows, checkWidth, modelColumns, openModel } from './models.ts';
import { writeJson, writeRows } from './output.ts';
import type { Settings } from './run.ts';

export async function runPredict(modelFile: string, file: string, settings: Settings): Promise<void> {
  const { out, decimal } = settings;
  if (out !== undefined) await checkOutput('--out', out, [modelFile, file]);
  const model = await openModel(modelFile);
  checkHasRows(modelFile, model);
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
    () => compute({ method: 'predict', model, points: input.points, options: {} }, settings),
    (message) => nameLines(message, input, new Map([['newPoints', input]])),
  );
  const { labels, backend } = result as Result & Prediction;
  const labelled = { labels, sizes: countSizes(labels, model.sizes.length), backend };
  say(describePrediction(labelled));
  if (!settings.json) return writeRows(out, input, labels);
  return writeJson(out, input, labelled, { model: modelFile, method, adapter, metric, scaling });
}
