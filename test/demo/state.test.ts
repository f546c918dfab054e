/** Explore's state, without a browser. A stand-in for the worker answers its runs. */
import { expect, test } from 'vitest';
import { OFFERED, offered } from '../../demo/explore/job/offered.ts';
import { FORMAT } from '../../demo/explore/state/format.ts';
import { nameOf, optionsOf, SHARED, textOf } from '../../demo/explore/state/settings.ts';
import { addressed, asked, formatted, plotted, type State } from '../../demo/explore/state/state.ts';
import { type Action, firstState, update } from '../../demo/explore/state/update.ts';
import { createRandom } from '../../src/base/random.ts';

const SHAPES = ['spirals', 'moons', 'places', 'embeddings'];
const TEXTS = ['', '2', '5', '0.5', '10 KM', 'a&b=#'];
const set = (name: string, text: string): Action => ({ type: 'set', name, text });

/** Each source has columns of its own, so that a mix-up shows. */
const namesOf = (key: string) => ['a', 'b', 'c'].map((name) => `${name} of ${key}`);
const columnsOf = (names: string[]) => ({
  entries: names.map((name) => ({ name, kind: 'number', used: true })),
});

function read({ run }: State, names = namesOf(run.key)): Action {
  return { type: 'read', job: run.job, columns: columnsOf(names) };
}

function finished({ run }: State, clusters: number): Action {
  const outcome = { result: { sizes: Array(clusters) }, scene: {} };
  return { type: 'finished', job: run.job, outcome };
}

/** Applies the actions, and lets each one's run find 8 clusters. */
function after(state: State, ...actions: Action[]): State {
  return actions.reduce((before, action) => {
    const next = update(before, action);
    return update(update(next, read(next)), finished(next, 8));
  }, state);
}

/** Something that the page or the worker could do next. `stale` is an earlier state, whose run may still report. */
function randomAction(state: State, stale: State, random: () => number): Action {
  const any = (values) => values[Math.floor(random() * values.length)];
  const { settings, columns } = state.sources[state.chosen];
  const names = columns?.entries.map(({ name }) => name) ?? [];
  const reporting = random() < 0.8 ? state : stale;
  if (reporting.run && random() < 0.5) {
    const { job, key } = reporting.run;
    return any([
      // A worker reads a source before it finishes.
      reporting.lastRead === key ? finished(reporting, any([1, 4, 8])) : read(reporting),
      reporting.lastRead === key ? finished(reporting, 6) : read(reporting),
      read(reporting),
      { type: 'progress', job, progress: { stage: 'Drawing the map', scene: {} } },
      { type: 'failed', job, message: 'bad file or option' },
    ]);
  }
  const option = any(optionsOf(offered(settings.method)));
  const shared = any(Object.keys(SHARED).filter((name) => name !== 'weights'));
  const texts = option.choices ?? (option.kind === 'flag' ? ['true', 'false'] : TEXTS);
  return any([
    { type: 'open', files: any([['a'], ['a', 'a'], ['a (2)', 'b']]).map((name) => new File([], name)) },
    { type: 'choose', key: any(SHAPES) },
    { type: 'choose', key: any(Object.keys(state.sources)) },
    { type: 'link', link: addressed(stale).link || 'shape=constructor&rows=7&method=nothing&scale=x' },
    {
      type: 'tick',
      columns: any([undefined, names.slice(1), names.slice(0, 1)].filter((each) => each?.length !== 0)),
    },
    { type: 'cancel' },
    { type: 'again' },
    set('method', any(OFFERED).name),
    set('method', any(['cluster', 'kmeans', 'linkage', 'cappedLinkage'])),
    set(nameOf(option), option.name === 'k' ? any(['', 'auto', '2', '5']) : any(texts)),
    set(shared, any(['', ...(SHARED[shared] ?? ['1', '2'])])),
    set('weights', any(['', ...names])),
    set('rows', any(['150', '400000'])),
    set('backend', any(['auto', 'cpu'])),
  ]);
}

/** What must hold in any state. */
function checkState(state: State): void {
  const { run, shown, ended, problem, sources, chosen } = state;
  const { job } = asked(state);
  if (run) expect([run.job, ended, problem]).toEqual([job, undefined, undefined]);
  // With no run and no word of a failure or Cancel, the controls describe the result.
  else if (!ended) expect(shown.job).toEqual(job);
  else expect(problem === undefined).toBe(ended.cancelled);
  if (!run) expect(plotted(state)).toBe(shown?.outcome.scene);

  const { columns = [], weights } = job.reading;
  const listed = sources[chosen].columns?.entries.map(({ name }) => name) ?? [];
  expect(namesOf(chosen)).toEqual(expect.arrayContaining([...columns, ...listed]));
  expect([undefined, ...namesOf(chosen).filter((name) => !columns.includes(name))]).toContain(weights);

  // A reload repeats the run in progress, or else the result on the page.
  const wanted = run ?? shown;
  // A job with no column fails at once, and has no link.
  if (wanted?.job.reading.columns?.length === 0) return;
  if (wanted && !sources[wanted.key].file)
    expect(firstState(addressed(state).link).run.job).toEqual(wanted.job);
  else if (wanted) expect(addressed(state).link).toBe('');
}

/** What an action may change, and what it must leave. */
function checkStep(before: State, action: Action, state: State) {
  if ('job' in action && action.job !== before.run?.job) return expect(state).toBe(before);
  if (action.type !== 'finished') expect(state.shown).toBe(before.shown);
  if (action.type === 'cancel') expect(state.run).toBeUndefined();
  if (action.type === 'again')
    expect(state.run.key).toBe(before.ended?.cancelled ? before.ended.key : before.chosen);
  const filesOf = ({ sources }: State) => Object.values(sources).flatMap(({ file }) => file ?? []);
  const files = [...filesOf(before), ...(action.files ?? [])];
  expect(filesOf(state).map((file) => files.indexOf(file))).toEqual([...files.keys()]);

  const edits = ['set', 'tick', 'link'].includes(action.type);
  for (const [key, { settings, keeps }] of Object.entries(before.sources)) {
    if (keeps && !(edits && key === state.chosen))
      expect({ ...state.sources[key].settings, usualK: 0 }).toEqual({ ...settings, usualK: 0 });
  }
  if (action.type !== 'set') return;
  expect(state.chosen).toBe(action.name in FORMAT ? formatted(before) : before.chosen);
  // One control changes no other, except that k replaces a height and that an alternative is dropped.
  const [old, now] = [before, state].map(({ sources }) => sources[state.chosen].settings);
  const free = [action.name, 'alternative', action.name === 'k' && 'height'];
  const texts = (settings) => [
    ...Object.keys(SHARED).map((name) => free.includes(name) || settings.shared[name]),
    ...optionsOf(offered(old.method))
      .map(nameOf)
      .map((name) => free.includes(name) || textOf({ ...settings, method: old.method }, name)),
  ];
  expect(texts(now)).toEqual(texts(old));
}

/** An update that changed its argument would throw. */
function freeze(value) {
  if (typeof value !== 'object' || value instanceof File || Object.isFrozen(value)) return value;
  for (const part of Object.values(value)) freeze(part);
  return Object.freeze(value);
}

test.each([1, 2, 3, 4])('sequences of actions keep the state whole, seed %d', (seed) => {
  const random = createRandom(seed);
  const seen = new Set<string>();
  for (let sequence = 0; sequence < 12; sequence++) {
    const states = [firstState('')];
    for (let step = 0; step < 50; step++) {
      const before = freeze(states[step]);
      const action = randomAction(before, states[Math.floor(random() * states.length)], random);
      const state = update(before, action);
      checkStep(before, action, state);
      checkState(state);
      if (state !== before) seen.add(action.type);
      states.push(state);
    }
  }
  expect(seen.size).toBe(11);
});

test('a k that a run finds is handed on, unless the user has set one', () => {
  const k = (...actions: Action[]) => asked(after(firstState(''), ...actions)).job.options.k;
  const [kmeans, forel, cluster] = ['kmeans', 'forel', 'cluster'].map((name) => set('method', name));
  expect(k(cluster, kmeans)).toBe(8);
  expect(k(kmeans, forel, kmeans)).toBe(3);
  expect(k(kmeans, set('k', '5'), cluster, kmeans)).toBe(5);
  expect(k(kmeans, set('k', '5'), { type: 'choose', key: 'moons' })).toBe(2);
});

test('a sample follows the method in use until something is set on it', () => {
  const [moons, rings] = ['moons', 'rings'].map((key): Action => ({ type: 'choose', key }));
  const method = (...actions: Action[]) => asked(after(firstState(''), ...actions)).job.method;
  expect(method(moons, rings, set('method', 'dbscan'), moons)).toBe('dbscan');
  expect(method(moons, set('method', 'forel'), rings, set('method', 'dbscan'), moons)).toBe('forel');
});

test('ticks outlast a change of format, unless it renames their columns', () => {
  const columns = namesOf('spirals').slice(1);
  const state = update(
    after(firstState(''), set('k', '2'), { type: 'tick', columns }),
    set('header', 'Data'),
  );
  const reading = (names: string[]) => update(state, read(state, names));
  expect(asked(reading(namesOf('spirals'))).job.reading.columns).toEqual(columns);
  expect(reading(['1', '2']).run.job.reading).toMatchObject({
    columns: undefined,
    format: { header: false },
  });
});
