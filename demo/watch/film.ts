import type { BackendName, Edges } from 'forel';

export type Algorithm = 'forel' | 'tree' | 'kmeans' | 'minSum';

/** What the worker is asked to run. */
export interface Script {
  algorithm: Algorithm;
  /** Row-major x, y. */
  points: Float64Array;
  k: number;
  radius: number;
  /** Picks the start. */
  seed: number;
}

/** A figure that the library gave for a step. */
export interface Reading {
  name: string;
  value: number;
  /** Its place on the chart's horizontal axis, and what that counts. */
  at: number;
  axis: string;
  /** The chart's line joins only readings that have the same number here. */
  stretch?: number;
}

/** One step of a run, with all that is needed to draw it. */
export interface Frame {
  caption: string;
  /** -1 for a point that is in no cluster yet. */
  labels: Int32Array;
  reading?: Reading;
  /** How long it stays while playing, if less or more than the usual 1. */
  beats?: number;
  /** The centre of FOREL's moving sphere, and of those that have left. */
  sphere?: Float64Array;
  settled?: Float64Array[];
  centers?: Float64Array;
  /** How many of the tree's edges are in place, and which of them are cut. */
  edges?: number;
  cuts?: Int32Array;
  /** The rows that this step acted on. */
  marked?: number[];
}

/** A recorded run. */
export interface Film {
  frames: Frame[];
  backend: BackendName;
  tree?: Edges;
  radius?: number;
}
