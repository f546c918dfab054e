import type { Metric } from '../../base/types.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { DecimalMark } from '../numbers.ts';
import type { Scale } from './scale.ts';

export const MISSING_RULES = ['fill', 'skip'] as const;

export interface FeatureOptions {
  /** By default, every measured numeric column. One that holds text is a category. */
  columns?: readonly string[];
  exclude?: readonly string[];
  /** Also use the columns of text that have few levels. */
  categories?: boolean;
  /** The column of masses. */
  weights?: string;
  scale?: Scale;
  /** What a gap in a measurement does to its row. */
  missing?: (typeof MISSING_RULES)[number];
  /** By default the features decide. */
  metric?: Metric;
  /** Whether the method works only on a flat space, so that places and directions stay Euclidean. */
  flat?: boolean;
  /** Prepares the rows as another table's were. It settles the columns, their scaling and the metric. */
  recipe?: Recipe;
  /** By default the cells decide. */
  decimal?: DecimalMark;
}
