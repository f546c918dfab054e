/** `forel/table`: what the command does to a file before it clusters, and says of the clusters after. */

import { invalid, show } from '../base/errors.ts';
import { checkNames, oneOf } from '../base/options.ts';
import { readRecipe } from '../model/recipe.ts';
import { type Describable, sourceOf } from './describe/describe.ts';
import { type Input, tableFrom } from './input.ts';
import { refuseDistances } from './prepare/distance-table.ts';
import { selectFeatures } from './prepare/features.ts';
import { type FeatureOptions, MISSING_RULES } from './prepare/options.ts';
import { SCALES } from './prepare/scale.ts';
import type { ReadOptions } from './table.ts';

export type { Recipe } from '../model/recipe.ts';
export { type ClusterDescription, describe } from './describe/describe.ts';
export type { Geometry } from './describe/globe.ts';
export type { Describable as Prepared };

export interface PrepareOptions extends FeatureOptions, ReadOptions {}

const FEATURES = ['columns', 'exclude', 'categories', 'keepCodes', 'scale', 'metric', 'flat'] as const;
const OTHERS = [
  'missing',
  'weights',
  'recipe',
  'header',
  'delimiter',
  'skip',
  'decimal',
  'encoding',
  'records',
  'sheet',
];

function checkOptions(options: PrepareOptions): void {
  checkNames('prepare', options, [...FEATURES, ...OTHERS]);
  oneOf('scale', options.scale, SCALES);
  oneOf('missing', options.missing, MISSING_RULES);
  oneOf('categories', options.categories, [false, true]);
  oneOf('keepCodes', options.keepCodes, [false, true]);
  oneOf('decimal', options.decimal, ['.', ',']);
  for (const name of ['columns', 'exclude'] as const) {
    const list = options[name] ?? [];
    if (!Array.isArray(list) || list.some((entry) => typeof entry !== 'string')) {
      throw invalid(`${name} must be an array of names, not ${show(list)}`);
    }
  }
  if ((options.recipe as Partial<Describable> | undefined)?.points)
    throw invalid("recipe is the whole result of prepare; give that result's recipe");
  const settled = options.recipe && FEATURES.find((name) => options[name] !== undefined);
  if (settled) throw invalid(`a recipe settles the features, so it cannot go with ${settled}`);
}

/** Chooses a table's features, fills their gaps, scales them, and picks their metric. */
export async function prepare(input: Input, options: PrepareOptions = {}): Promise<Describable> {
  checkOptions(options);
  const recipe = options.recipe === undefined ? undefined : readRecipe(options.recipe);
  const table = await tableFrom(input, options);
  refuseDistances(table, options);
  const { variables, ...prepared } = selectFeatures(table, { ...options, recipe });
  return { ...prepared, source: sourceOf(table, variables, options.decimal) };
}
