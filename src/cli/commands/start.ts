/** `--init`: a run that starts from a saved model. */
import { isDeepStrictEqual } from 'node:util';
import { invalid } from '../../base/errors.ts';
import type { Model } from '../../index.ts';
import type { MethodEntry } from '../../methods/catalog/types.ts';
import type { Input } from '../input/load.ts';
import { checkHasRows, labelsUnder, openModel } from '../input/models.ts';
import { placeOfPoint } from '../results/file-terms.ts';
import type { Settings } from './settings.ts';

/** Opens the model, and refuses options that contradict it. */
export async function openStart(file: string, method: MethodEntry, settings: Settings): Promise<Model> {
  const { k, metric, scale } = settings;
  if (k === 'auto') throw invalid('--init sets the clusters to start from, so it cannot go with -k auto');
  const model = await openModel(file);
  if (metric !== undefined && !isDeepStrictEqual(metric, model.metric)) {
    throw invalid(`${file} has the metric ${JSON.stringify(model.metric)}; leave out --metric`);
  }
  if (scale === (model.scaling ? 'none' : 'standard')) {
    throw invalid(`${file} has ${model.scaling ? 'scaled' : 'unscaled'} columns; leave out --scale ${scale}`);
  }
  if (method.start === 'initialLabels') checkHasRows(file, model);
  else if (!model.centers) throw invalid(`${file} has no centres to start from: ${model.method} made it`);
  return model;
}

/** The library's options for that start: the model's centres, or the labels that it gives to the rows. */
export async function startOptions(model: Model, method: MethodEntry, input: Input): Promise<object> {
  if (method.start === 'init') return { init: { data: model.centers, dimensions: model.dimensions } };
  const initialLabels = await labelsUnder(model, input);
  const noise = initialLabels.indexOf(-1);
  if (noise < 0) return { initialLabels };
  throw invalid(
    `${placeOfPoint(input, noise)} is noise under the model, and a start needs a cluster for each row`,
  );
}
