import type { Metric } from '../../base/types.ts';

export type MetricName = Extract<Metric, string>;

/**
 * The kind of length that an option is: the distance to a point's near neighbours, or a cluster's radius or diameter.
 */
export type Span = 'neighbors' | 'radius' | 'diameter';

interface OptionBase {
  /** The option's name in the library. */
  name: string;
  help: string;
  required?: boolean;
  /** Whether the option goes to `cutDendrogram` and not to the method. At most one such option may be given. */
  cuts?: boolean;
}

export interface NumberOption extends OptionBase {
  /** `numbers` is a list of numbers. */
  kind: 'integer' | 'number' | 'numbers';
  /** The least value that the library takes. */
  min?: number;
  /** What the library uses when the option is absent: a number, or in words where the data decides. */
  default?: number | string;
  /** Set if the option is a length, in the units of the metric. */
  length?: Span;
  /** Whether the value may be `'auto'`, which lets `chooseK` pick it. */
  auto?: boolean;
}

export interface ChoiceOption extends OptionBase {
  kind: 'choice';
  /** The first is the default. */
  choices: readonly string[];
}

/** Off unless given. */
export interface FlagOption extends OptionBase {
  kind: 'flag';
}

/** More points, read from a second table with the columns and scaling of the first. */
export interface PointsOption extends OptionBase {
  kind: 'points';
}

export type OptionEntry = NumberOption | ChoiceOption | FlagOption | PointsOption;

export interface MethodEntry {
  /** The library's function. */
  name: string;
  title: string;
  summary: string;
  /** Its own options, beside `metric`, `weights` and those that every method takes. */
  options: readonly OptionEntry[];
  metrics: readonly MetricName[];
  weights: boolean;
  /** The option through which the method can start from a saved model. */
  start?: 'init' | 'initialLabels';
  /**
   * What the method returns. In order: a cluster for each row, merges that can be cut into clusters, classes of rows
   * at several levels, edges between rows, numbers for pairs of rows, or new coordinates.
   */
  output: 'labels' | 'dendrogram' | 'levels' | 'edges' | 'matrix' | 'points';
  /** The prefix of the columns for new coordinates. Each column's number is appended. */
  axis?: string;
  /** Command-line arguments that show a typical use. */
  example: string;
}
