import type { Metric } from '../../base/types.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { DecimalMark } from '../numbers.ts';
import type { Scale } from './scale.ts';

export const MISSING_RULES = ['fill', 'skip'] as const;

export interface FeatureOptions {
  /** The columns to use; by default, every numeric measurement. A listed column of text is used as a category. */
  columns?: readonly string[];
  exclude?: readonly string[];
  /** Whether to use the columns of text that have few levels. By default, if they outnumber the measurements. */
  categories?: boolean;
  /** The name of the column that holds the rows' weights. */
  weights?: string;
  scale?: Scale;
  /** Whether to fill a missing measurement or skip its row. */
  missing?: (typeof MISSING_RULES)[number];
  /** Takes numbers such as -999 as they are, and not as codes for a gap. */
  keepCodes?: boolean;
  /** By default the metric is chosen to suit the features. */
  metric?: Metric;
  /** Whether the method works only on a flat space, so that places and directions stay Euclidean. */
  flat?: boolean;
  /** Prepares the rows as another table's were. It settles the columns, their scaling and the metric. */
  recipe?: Recipe;
  /** The decimal mark. By default it is inferred from the cells. */
  decimal?: DecimalMark;
}
