/** The one place where Explore's state changes. It has no side effects: the view starts whatever run the state holds. */
import { SAMPLES } from '../../samples.ts';
import type { Columns, Job, Profile, Report } from '../job/protocol.ts';
import { FORMAT } from './format.ts';
import { withLink } from './link.ts';
import { carriedOver, FIRST, type Settings, textOf, withColumns, withText } from './settings.ts';
import { asked, type Entry, FILE, formatted, type State } from './state.ts';

export type Action =
  | { type: 'open'; files: File[] }
  | { type: 'choose'; key: string }
  | { type: 'link'; link: string }
  /** `name` is the control's name in a link. */
  | { type: 'set'; name: string; text: string }
  | { type: 'tick'; columns: string[] | undefined }
  | { type: 'cancel' | 'again' }
  /** More clusters of a result have been described. */
  | { type: 'described'; job: Job; profile: Profile }
  | { type: 'problem'; message: string }
  | (Report & { job: Job });

export type Dispatch = (action: Action) => void;

const [FIRST_SAMPLE] = Object.keys(SAMPLES);

function withEntry(state: State, change: Partial<Entry>): State {
  const { sources, chosen } = state;
  return { ...state, sources: { ...sources, [chosen]: { ...sources[chosen], ...change } } };
}

function start(state: State): State {
  return { ...state, run: { ...asked(state), stage: 'Reading' }, ended: undefined, problem: undefined };
}

function edit(state: State, change: (settings: Settings) => Settings): State {
  return start(withEntry(state, { settings: change(state.sources[state.chosen].settings), keeps: true }));
}

/** Other settings have other alternatives, so they start from the best clustering. */
const best = (settings: Settings): Settings => withText(settings, 'alternative', '');

function choose(state: State, chosen: string): State {
  const next = { ...state, chosen };
  if (state.sources[chosen]?.keeps) return next;
  const settings = carriedOver(state.sources[state.chosen].settings, SAMPLES[chosen]);
  return withEntry(next, { settings, keeps: false });
}

/** Adds the files, and chooses the first. A second "data.csv" is listed as "data.csv (2)". */
function open(state: State, files: File[]): State {
  const sources = { ...state.sources };
  const settings = carriedOver(sources[state.chosen].settings);
  const [chosen] = files.map((file) => {
    let key = FILE + file.name;
    for (let copy = 2; key in sources; copy++) key = `${FILE}${file.name} (${copy})`;
    sources[key] = { file, settings, keeps: true };
    return key;
  });
  return start({ ...state, sources, chosen });
}

function follow(state: State, query: string): State {
  const link = new URLSearchParams(query);
  const shape = Object.keys(SAMPLES).find((name) => name === link.get('shape')) ?? FIRST_SAMPLE;
  const next = choose({ ...state, backend: backendOf(link.get('backend')) }, shape);
  const { settings, keeps } = next.sources[shape];
  const linked = withLink(settings, link, SAMPLES[shape]);
  return start(withEntry(next, { settings: linked, keeps: keeps || link.size > 0 }));
}

const backendOf = (text: string | null): Job['backend'] =>
  text === 'webgpu' || text === 'cpu' ? text : 'auto';

function set(state: State, name: string, text: string): State {
  if (name === 'backend') {
    const settings = best(state.sources[state.chosen].settings);
    return start(withEntry({ ...state, backend: backendOf(text) }, { settings }));
  }
  const chosen = name in FORMAT ? formatted(state) : state.chosen;
  return edit({ ...state, chosen }, (each) => withText(name === 'view' ? each : best(each), name, text));
}

function read(state: State, columns: Columns): State {
  const { settings, columns: before } = state.sources[state.chosen];
  const next = withEntry({ ...state, lastRead: state.chosen }, { columns });
  // Another format may rename the columns. A choice among the old names is then dropped.
  const has = (among: Columns | undefined, name?: string): boolean =>
    among?.entries.some((entry) => entry.name === name) ?? false;
  const renamed = [...(settings.columns ?? []), settings.shared.weights].some(
    (name) => has(before, name) && !has(columns, name),
  );
  return renamed ? edit(next, (each) => withText(withColumns(each, undefined), 'weights', '')) : next;
}

function end(state: State, cancelled: boolean, problem?: string): State {
  const ended = { key: state.chosen, cancelled };
  return { ...state, chosen: state.lastRead, run: undefined, ended, problem };
}

function hear(state: State, run: NonNullable<State['run']>, report: Report): State {
  if (report.type === 'read') return read(state, report.columns);
  if (report.type === 'failed') return end(state, false, report.message);
  if (report.type === 'progress') {
    // Without a fraction, the bar keeps its place within a stage.
    const fraction = report.progress.stage === run.stage ? run.fraction : undefined;
    return { ...state, run: { ...run, fraction, ...report.progress } };
  }
  const { outcome } = report;
  const { key, job, link } = run;
  const { settings } = state.sources[key];
  const usualK = (textOf(settings, 'k') === 'auto' && outcome.result.sizes.length) || settings.usualK;
  const next = withEntry(state, { settings: { ...settings, usualK } });
  return { ...next, run: undefined, shown: { key, job, link, outcome } };
}

export function update(state: State, action: Action): State {
  const { run, shown, ended } = state;
  switch (action.type) {
    case 'open':
      return open(state, action.files);
    case 'choose':
      return start(choose(state, action.key));
    case 'link':
      return follow(state, action.link);
    case 'set':
      return set(state, action.name, action.text);
    case 'tick':
      return edit(state, (settings) => withColumns(best(settings), action.columns));
    case 'cancel':
      return run ? end(state, true) : state;
    case 'again':
      return start(ended?.cancelled ? { ...state, chosen: ended.key } : state);
    case 'described':
      return shown?.job === action.job
        ? { ...state, shown: { ...shown, outcome: { ...shown.outcome, profile: action.profile } } }
        : state;
    case 'problem':
      return { ...state, problem: action.message };
    default:
      // Only the run in progress is heard.
      return run?.job === action.job ? hear(state, run, action) : state;
  }
}

/** The state in which the page opens on a link, which may be empty. */
export function firstState(link: string): State {
  const sources = { [FIRST_SAMPLE]: { settings: FIRST, keeps: false } };
  const state = follow({ sources, chosen: FIRST_SAMPLE, lastRead: FIRST_SAMPLE, backend: 'auto' }, link);
  return { ...state, lastRead: state.chosen };
}
