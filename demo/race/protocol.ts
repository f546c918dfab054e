import type { Adapter } from 'forel';
import type { DataName, Lane, TaskName } from './tasks.ts';

export interface Heat {
  task: TaskName;
  data: DataName;
  size: number;
}

/** Without a heat, the contestant only gets ready. */
export interface Request {
  lane: Lane;
  heat?: Heat;
}

export interface Timing {
  /** The mean of the timed runs. */
  milliseconds: number;
  runs: number;
}

export type Answer =
  | { status: 'ready'; adapter?: Adapter }
  | ({ status: 'finished'; labels: ArrayLike<number> } & Timing)
  | { status: 'unavailable' | 'failed'; reason: string };

/** `clock` brackets the run to which the time limit applies. */
export type Reply = Answer | { clock: boolean };
