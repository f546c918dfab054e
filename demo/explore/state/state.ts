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
export function plotted({ run, shown }: State): Scene | undefined {
  return run?.scene ?? shown?.outcome.scene;
}

/** The source that the format controls belong to. They stay with a file that was refused, so that it can be tried again. */
export function formatted({ ended, chosen }: State): string {
  return ended && !ended.cancelled ? ended.key : chosen;
}

/** Whether the result on the page is what the controls ask for, or one of its alternatives. */
export function isCurrent(state: State): boolean {
  const spell = (job: Job): string =>
    JSON.stringify({ ...job, view: undefined, options: { ...job.options, alternative: undefined } });
  return state.shown !== undefined && spell(state.shown.job) === spell(asked(state).job);
}

/** Whether a run was stopped: by Cancel, or by opening a file that was then refused. */
export function isStopped(state: State): boolean {
  const { ended, chosen } = state;
  return ended !== undefined && (ended.cancelled || (ended.key !== chosen && !isCurrent(state)));
}
