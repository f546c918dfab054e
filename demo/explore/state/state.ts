/** All that Explore remembers, and what follows from it. Only `update` makes a new state. */
import { SAMPLES } from '../../samples.ts';
import type { Columns, Job, Outcome, Progress } from '../job/protocol.ts';
import type { Scene } from '../job/scene.ts';
import { linkOf } from './link.ts';
import { requestOf, type Settings } from './settings.ts';

/** A sample that has been visited, or a file that has been opened. */
export interface Entry {
  file?: File;
  settings: Settings;
  /** Whether the settings are its own. A sample on which nothing was set follows the method in use. */
  keeps: boolean;
  /** Absent until it has been read. */
  columns?: Columns;
}

/** A source with its settings at one moment. */
export interface Request {
  key: string;
  job: Job;
  /** The query of the link that repeats it. It is empty for a file, of which nothing goes into the address. */
  link: string;
}

export interface Shown extends Request {
  outcome: Outcome;
}

export interface State {
  /** By key: a sample's name, or `FILE` and a title that no other file has. */
  sources: Readonly<Record<string, Entry>>;
  /** The source that the controls belong to. */
  chosen: string;
  /** The last source that gave a table. The controls go back to it if a run ends before its own source has. */
  lastRead: string;
  backend: Job['backend'];
  /** The last good result. */
  shown?: Shown;
  /** The run in progress. */
  run?: Request & Progress;
  /** The last run, if it gave no result. */
  ended?: { key: string; cancelled: boolean };
  /** What went wrong, for the user. */
  problem?: string;
}

export const FILE = 'file:';

/** What the controls ask for. */
export function asked({ sources, chosen: key, backend }: State): Request {
  const { file, settings } = sources[key];
  const job = { ...requestOf(settings), backend };
  if (file)
    return { key, link: '', job: { ...job, source: { id: key, file, title: key.slice(FILE.length) } } };
  const rows = Math.min(settings.rows, SAMPLES[key].mostRows ?? Infinity);
  const source = { id: `${key} ${rows}`, shape: key, rows };
  return { key, link: linkOf(key, { ...settings, rows }, backend), job: { ...job, source } };
}

/** What the address stands for. After a failure or Cancel that is the result on the page, so a reload brings it back. */
export function addressed(state: State): Request {
  return state.run ?? state.shown ?? asked(state);
}

/** What is on the plot: a map that is forming, or else the last result. */
export function plotted({ run, shown }: State): { job: Job; scene: Scene } | undefined {
  return run?.scene
    ? { job: run.job, scene: run.scene }
    : shown && { job: shown.job, scene: shown.outcome.scene };
}

/** The source that the format controls belong to. They stay with a file that was refused, so that it can be tried again. */
export function formatted({ ended, chosen }: State): string {
  return ended && !ended.cancelled ? ended.key : chosen;
}

/** The result on the page, if it is of the chosen source and method. Its values fill the fields that were left open. */
export function ownOutcome({ shown, chosen, sources }: State): Outcome | undefined {
  return shown?.key === chosen && shown.job.method === sources[chosen].settings.method
    ? shown.outcome
    : undefined;
}

/** Whether the alternatives of the result on the page are also those of what the controls ask for. */
export function hasAlternatives(state: State): boolean {
  const spell = (job: Job): string =>
    JSON.stringify({ ...job, view: undefined, options: { ...job.options, alternative: undefined } });
  return state.shown !== undefined && spell(state.shown.job) === spell(asked(state).job);
}
