import type { Adapter, BackendName, Cluster, Clustering, Predictor } from 'forel';
import type { MetricName, Span } from '../../../src/methods/catalog/types.ts';
import type { Branches } from '../../../src/table/describe/dendrogram.ts';
import type { ColumnStats } from '../../../src/table/describe/profiles.ts';
import type { Scale } from '../../../src/table/prepare/scale.ts';
import type { Spread } from '../../../src/table/prepare/spread.ts';
import type { ReadOptions } from '../../../src/table/read.ts';
import type { Scene } from './scene.ts';

/** Messages are copies, so `id` tells the worker when it already has the data. */
export type Source = { id: string } & ({ shape: string; rows: number } | { file: File; title: string });

/** How a file becomes points. Whatever is absent is decided as on the command line. */
export interface Reading {
  columns?: string[];
  weights?: string;
  scale?: Scale;
  missing?: 'skip';
  /** Whether latitude and longitude change places, where their names do not tell. */
  swap?: boolean;
  format?: ReadOptions;
}

/** How wide rows are drawn. */
export type View = 'map' | 'components';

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
  /** Absent where the number of rows decides. */
  view?: View;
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

/** One of the table's columns, and what is done with it. A vector counts as one. */
export interface ColumnEntry {
  name: string;
  /** Only numbers can be the weights, and neither text nor distances can be ticked. */
  kind: 'number' | 'vector' | 'category' | 'text' | 'distances';
  used: boolean;
  treatment: string;
}

export interface Columns {
  entries: ColumnEntry[];
  /** Whether only their order tells the latitude from the longitude. */
  maySwap?: boolean;
}

/** The largest clusters, by the columns that tell them apart best. */
export interface Profile {
  columns: string[];
  overall: Spread[];
  clusters: { label: number; stats: ColumnStats[]; description: string }[];
  /** Whether the descriptions are of a text beside a vector, whose coordinates tell a reader nothing. */
  topics: boolean;
}

export interface Outcome {
  title: string;
  /** Whether the file is a table of distances, and not of points. */
  distances: boolean;
  /** The latitude and the longitude, if they may be swapped. */
  place?: string[];
  dimensions: number;
  scaled: boolean;
  metric: MetricName;
  /** The extension that the rows come back with, if not the file's own. */
  extension?: string;
  /** What `cluster` chose, and why. */
  reason?: string;
  notes: string[];
  /** Present if there is a choice. */
  view?: View;
  scene: Scene;
  result: Clustering & Predictor & Partial<Pick<Cluster, 'stability' | 'alternatives'>>;
  profile: Profile;
  dendrogram?: Branches;
  /** The result's single values, such as `objective`. */
  figures: Record<string, number | boolean>;
  /** The lengths as the library took them, typed or suggested, and the value of a k of `'auto'`. */
  suggested: Record<string, number>;
  stages: Stage[];
  engine: Engine;
}

/** How far a stage has come, or a map as it forms. */
export interface Progress {
  stage: string;
  fraction?: number;
  scene?: Scene;
}

/** What the worker says about a job. A job that fails without `read` has no columns, so no choice of options could help. */
export type Report =
  | { type: 'read'; columns: Columns }
  | { type: 'progress'; progress: Progress }
  | { type: 'finished'; outcome: Outcome }
  | { type: 'failed'; message: string };

export type Watcher = (report: Report) => void;

export type ClusterJob = (job: Job, watcher: Watcher) => void;
