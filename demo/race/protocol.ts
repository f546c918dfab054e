import type { Adapter } from 'forel';
import type { DataName, Lane, TaskName } from './tasks.ts';

/** One task at one size. */
export interface Heat {
  task: TaskName;
  data: DataName;
  size: number;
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

/** Without a heat, the contestant only gets ready. `onClock` is called before and after the run that has the time limit. */
export type Ask = (
  lane: Lane,
  heat: Heat | undefined,
  onClock: (running: boolean) => unknown,
) => Promise<Answer>;
