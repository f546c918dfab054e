import type { Adapter, BackendName } from 'forel';
import type { MetricName, Span } from '../../src/catalog/types.ts';
import type { Scene } from '../plot/scene.ts';

/** Messages are copies, so `id` tells the worker when it already has the data. */
export type Source = { id: number } & ({ shape: string; rows: number } | { file: File });

/** All that a run depends on. A job makes the one before it stale. */
export interface Job {
  source: Source;
  /** The name of a library function. */
  method: string;
  options: Record<string, unknown>;
  /** Where to cut the method's dendrogram. */
  cut?: Record<string, unknown>;
  /** Required lengths that the user left empty, for the worker to choose. */
  openLengths: Record<string, Span>;
  /** Absent for the default, which lets the columns be standardised. */
  metric?: MetricName;
  /** Whether the options hold a length in the data's own units. */
  lengthGiven: boolean;
  backend: BackendName;
}

export interface Stage {
  name: string;
  milliseconds: number;
  /** Done for an earlier job. */
  reused?: boolean;
}

export interface Engine {
  backend: BackendName;
  adapter?: Adapter;
  /** Why WebGPU was asked for and not used. */
  fallback?: string;
}

export interface Outcome {
  title: string;
  dimensions: number;
  notes: string[];
  scene: Scene;
  sizes: Int32Array;
  /** The result's single values, such as `objective`. */
  figures: Record<string, number | boolean>;
  /** The values chosen for the job's `openLengths`, and for a k of `'auto'`. */
  suggested: Record<string, number>;
  stages: Stage[];
  engine: Engine;
}

export interface Failure {
  message: string;
  /** Whether the source gave no points, so that no choice of options could help. */
  unreadable: boolean;
}

export interface Request {
  id: number;
  job: Job;
}

export type Reply = { id: number } & ({ progress: number } | { outcome: Outcome } | { failure: Failure });
