/**
 * Saves and loads a model as JSON. Every release must still open all earlier versions, as docs/models.md describes
 * them.
 */

import { ForelError, invalid, show } from '../base/errors.ts';
import { checkNames, oneOf, wholeNumber } from '../base/options.ts';
import { type ModelExtras, modelOf, type Predictor } from './from-result.ts';
import { type Fields, type Model, RULES, readModel } from './model.ts';

const FORMAT = 'forel-model';
const VERSION = 3;

/**
 * The fields of every model. One with no value is written as null, so that a missing field is an error and cannot
 * silently change the labels.
 */
const COMMON_FIELDS = ['method', 'metric', 'dimensions', 'columns', 'scaling', 'readings', 'sizes', 'rule'];
const RULE_FIELDS: Readonly<Record<Model['rule'], readonly string[]>> = {
  'nearest-center': ['centers'],
  mixture: ['centers', 'proportions', 'factors'],
  'first-sphere': ['radius', 'spheres', 'labels'],
  'nearest-core': ['radius', 'points', 'labels'],
  'nearest-row': ['centers', 'reaches', 'points', 'labels'],
};
const SINCE_VERSION_2 = ['readings', 'reaches'];

function writeValue(value: unknown): string {
  if (ArrayBuffer.isView(value)) return `[${(value as Float64Array).join()}]`;
  return JSON.stringify(value === Infinity ? 'Infinity' : (value ?? null));
}

/**
 * A clustering as JSON text, with all that `predict` needs and every number exact. A method without centres
 * needs the rows that it ran on: give `points` here, or later to `predict`.
 */
export function saveModel(result: Predictor | Model, extras: ModelExtras = {}): string {
  checkNames('saveModel', extras, ['points', 'byRows', 'columns', 'scaling', 'recipe']);
  oneOf('byRows', extras.byRows, [false, true]);
  const model = modelOf('saveModel', result, extras);
  const fields: Fields = { format: FORMAT, version: VERSION, ...model };
  const names = ['format', 'version', ...COMMON_FIELDS, ...RULE_FIELDS[model.rule]];
  try {
    return `{\n${names.map((name) => `  "${name}": ${writeValue(fields[name])}`).join(',\n')}\n}`;
  } catch (cause) {
    throw new ForelError('too-large', 'the model has more numbers than one string can hold', { cause });
  }
}

function parse(text: unknown): Fields | null {
  if (typeof text !== 'string') throw invalid(`loadModel takes a model's text, not ${show(text)}`);
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    throw invalid('the model is not valid JSON: it is damaged or cut short, or it is another kind of file');
  }
}

function readField(saved: Fields, name: string): unknown {
  if (!(name in saved)) throw invalid(`${name} is missing`);
  return name === 'radius' && saved[name] === 'Infinity' ? Infinity : (saved[name] ?? undefined);
}

/** Reads the text that `saveModel` gave, in this release or an earlier one. */
export function loadModel(text: string): Model {
  const saved = parse(text);
  if (saved?.format !== FORMAT) throw invalid(`this is not a forel model: it lacks "format": "${FORMAT}"`);
  if (typeof saved.version === 'number' && saved.version > VERSION) {
    throw invalid(
      `the model has format version ${saved.version}, which is newer than this release reads (${VERSION}); upgrade forel`,
    );
  }
  try {
    const version = wholeNumber('version', readField(saved, 'version'), 1);
    const names = [...COMMON_FIELDS, ...RULE_FIELDS[oneOf('rule', readField(saved, 'rule') ?? null, RULES)]];
    const known = names.filter((name) => version > 1 || !SINCE_VERSION_2.includes(name));
    return readModel(Object.fromEntries(known.map((name) => [name, readField(saved, name)])));
  } catch (cause) {
    if (!(cause instanceof ForelError)) throw cause;
    throw new ForelError('invalid-input', `the model is damaged: ${cause.message}`, { cause });
  }
}
