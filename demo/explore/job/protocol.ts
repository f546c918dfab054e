import type { Adapter, BackendName, Clustering, Predictor } from 'forel';
import type { MetricName, Span } from '../../../src/methods/catalog/types.ts';
import type { ColumnStats } from '../../../src/table/describe/profiles.ts';
import type { Scale } from '../../../src/table/prepare/scale.ts';
import type { Spread } from '../../../src/table/prepare/spread.ts';
import type { ReadOptions } from '../../../src/table/read.ts';
import type { Scene } from './scene.ts';

/** Messages are copies, so `id` tells the worker when it already has the data. */
export type Source = { id: number } & ({ shape: string; rows: number } | { file: File });

/** How a file becomes points. Whatever is absent is decided as on the command line. */
export interface Reading {
  columns?: string[];
  weights?: string;
  scale?: Scale;
  format?: ReadOptions;
}

/** All that a run depends on. A job makes the one before it stale. */
export interface Job {
  source: Source;
  reading: Reading;
  /** The name of a library function. */
  method: string;
  options: Record<string, unknown>;
  /** Where to cut the method's dendrogram. */
  cut?: Record<string, unknown>;
  /** Required lengths that the user left empty, for the worker to choose. */
  openLengths: Record<string, Span>;
  /** Absent where the features decide. */
  metric?: MetricName;
  backend: BackendName | 'auto';
}

export interface Stage {
  name: string;
  milliseconds: number;
  /** Done for an earlier job. */
  reused?: boolean;
}

export interface Engine {
  backend: BackendName;
  /** The adapter that was at hand, whether or not it did the work. */
  adapter?: Adapter;
  /** Why there is no WebGPU. */
  fallback?: string;
}

/** The columns that hold numbers, and which of them are the features. A vector counts as one. */
export interface Columns {
  offered: string[];
  used: string[];
  /** Those that could be the weights, which a vector cannot. */
  single: string[];
}

/** The largest clusters, by the columns that tell them apart best. */
export interface Profile {
  columns: string[];
  overall: Spread[];
  clusters: { label: number; stats: ColumnStats[] }[];
}

/** The top of a dendrogram. Heights are shares of the root's, and `x` is a share of the width. */
export interface Branches {
  /** Each runs up from a node to the height of its parent, then across. Above the cut it has no label. */
  branches: { x: number; height: number; parentX: number; parentHeight: number; label?: number }[];
  leaves: number;
  top: number;
  cut: number;
}

export interface Outcome {
  title: string;
  columns: Columns;
  dimensions: number;
  scaled: boolean;
  metric: MetricName;
  /** The extension that the rows come back with, if not the file's own. */
  extension?: string;
  notes: string[];
  scene: Scene;
  result: Clustering & Predictor;
  profile: Profile;
  dendrogram?: Branches;
  /** The result's single values, such as `objective`. */
  figures: Record<string, number | boolean>;
  /** The values chosen for the job's `openLengths`, and for a k of `'auto'`. */
  suggested: Record<string, number>;
  stages: Stage[];
  engine: Engine;
}

export interface Failure {
  message: string;
  /** Absent if the source gave no columns of numbers, so that no choice of options could help. */
  columns?: Columns;
}

/** A job that a later one made stale has none. */
export type Reply = { outcome: Outcome } | { failure: Failure } | undefined;

export type ClusterJob = (job: Job, onProgress: (fraction: number) => void) => Promise<Reply>;
