import type { Metric } from '../../base/types.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { DecimalMark } from '../numbers.ts';
import type { Scale } from './scale.ts';

export const MISSING_RULES = ['fill', 'skip'] as const;

export interface FeatureOptions {
  /** By default, every measured numeric column. One that holds text is a category. */
  columns?: readonly string[];
  exclude?: readonly string[];
  /** Whether to use the columns of text that have few levels. By default, if they outnumber the measurements. */
  categories?: boolean;
  /** The column of masses. */
  weights?: string;
  scale?: Scale;
  /** What a gap in a measurement does to its row. */
  missing?: (typeof MISSING_RULES)[number];
  /** Takes numbers such as -999 as they are, and not as codes for a gap. */
  keepCodes?: boolean;
  /** By default the features decide. */
  metric?: Metric;
  /** Whether the method works only on a flat space, so that places and directions stay Euclidean. */
  flat?: boolean;
  /** Prepares the rows as another table's were. It settles the columns, their scaling and the metric. */
  recipe?: Recipe;
  /** By default the cells decide. */
  decimal?: DecimalMark;
}
