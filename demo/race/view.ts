/** The Race view: its controls, and the results as they come in. */
import { counted, whole } from '../../src/table/describe/figures.ts';
import { copyText } from '../ui/clipboard.ts';
import { byId, element, onClick, onSingleClick } from '../ui/dom.ts';
import { download } from '../ui/download.ts';
import { kept } from '../ui/kept.ts';
import { explore } from '../ui/working.ts';
import { plotRace } from './chart.ts';
import { toCsv, toJson, toMarkdown } from './export.ts';
import { findGpu, type Gpu, nameOf, pause, type Race, type Rules, runRace, sizesOf } from './race.ts';
import { reasonsOf, statusOf, tableOf } from './table.ts';
import { DATA, type DataName, LANES, SIZES, TASKS, type TaskName } from './tasks.ts';
import markup from './view.html?raw';
import './style.css';

const LIMITS = [0.25, 1, 3, 10, 30];
const FIRST_RULES: Rules = { task: 'usual', data: 'table', largest: 32_000, limitSeconds: 3 };
const LEFT_VIEW = 'Stopped when you left this view, as other work would spoil the times.';
const LEFT_PAGE = 'Stopped when the page was left.';
/** How often a waiting race asks whether Explore has finished. */
const POLL_MS = 100;

const part = (name: string): HTMLElement => byId(`race-${name}`, HTMLElement);

function select(
  name: string,
  choices: [string | number, string][],
  chosen: string | number,
): HTMLSelectElement {
  const list = byId(`race-${name}`, HTMLSelectElement);
  list.append(...choices.map(([value, text]) => new Option(text, String(value), false, value === chosen)));
  return list;
}

function describeGpu(gpu: Gpu): (Node | string)[] {
  if (!gpu.adapter) return ['Unavailable, so the others race without it', element('small', {}, gpu.reason)];
  const { name, software } = gpu.adapter;
  if (!software) return [name];
  return [
    `Software adapter: ${name}`,
    element('small', {}, 'The CPU emulates it, so its times are not a GPU’s.'),
  ];
}

function showChart(race: Race): void {
  const chart = part('chart');
  if (chart.clientWidth > 0) chart.replaceChildren(plotRace(race, chart.clientWidth));
}

function showRace(race: Race): void {
  part('title').textContent = `${TASKS[race.rules.task].title} on ${DATA[race.rules.data]}`;
  showChart(race);
  part('figures').hidden = race.results.length === 0;
  part('table').replaceChildren(...tableOf(race));
  part('reasons').replaceChildren(...reasonsOf(race).map((reason) => element('li', {}, reason)));
}

/** For when the results have changed, so that what was copied is no longer what the page shows. */
function clearCopy(): void {
  part('copied').textContent = '';
  part('markdown').hidden = true;
}

export function mount(root: HTMLElement): { hide(): void } {
  root.classList.add('race');
  root.innerHTML = markup;
  const storedRules = kept<Rules>('race rules');
  const storedRace = kept<Race>('race results');
  const first = storedRules.read() ?? FIRST_RULES;
  const task = select(
    'task',
    Object.entries(TASKS).map(([name, { title }]) => [name, title]),
    first.task,
  );
  const data = select('data', Object.entries(DATA), first.data);
  const largest = select(
    'largest',
    SIZES.slice(1).map((size) => [size, whole(size)]),
    first.largest,
  );
  const limit = select(
    'limit',
    LIMITS.map((seconds) => [seconds, `${seconds} s`]),
    first.limitSeconds,
  );
  const fields = byId('race-rules', HTMLFieldSetElement);
  const progress = byId('race-progress', HTMLProgressElement);
  const [start, status] = [part('start'), part('status')];
  const finding = findGpu();
  /** The race that the page shows. */
  let race = storedRace.read();
  let running: AbortController | undefined;

  const readRules = (): Rules => ({
    task: task.value as TaskName,
    data: data.value as DataName,
    largest: Number(largest.value),
    limitSeconds: Number(limit.value),
  });

  /** Results stay until the next race. Before the first, the empty axes follow the rules. */
  async function showRules(): Promise<void> {
    const { about, peer } = TASKS[readRules().task];
    part('about').textContent = about;
    part('peer').textContent = peer ? `${peer}, from npm` : 'None for this task';
    const gpu = await finding;
    if (race?.results.length || running) return;
    race = { rules: readRules(), gpu, results: [] };
    showRace(race);
  }

  /** The button is about to mean Start again, so a key that was meant for Stop must not reach it. */
  function moveFocusOffButton(): void {
    if (document.activeElement === start) status.focus({ preventScroll: true });
  }

  function setRunning(controller: AbortController | undefined): void {
    running = controller;
    fields.disabled = Boolean(running);
    progress.hidden = !running;
    start.textContent = running ? 'Stop the race' : 'Start the race';
    clearCopy();
  }

  /** Runs a race, showing each result, and gives a sentence on how it ended. */
  async function measure(current: Race, signal: AbortSignal): Promise<string> {
    const sizes = sizesOf(current.rules);
    try {
      while (explore.working && !signal.aborted) {
        status.textContent = 'Waiting for Explore to finish its run, which would spoil the times…';
        await pause(POLL_MS, signal);
      }
      signal.throwIfAborted();
      await runRace(current, signal, (lane, size) => {
        status.textContent = `Timing ${nameOf(lane, current)} on ${counted(size, 'point')}…`;
        progress.value = (sizes.indexOf(size) + LANES.indexOf(lane) / LANES.length) / sizes.length;
        race = current;
        showRace(race);
        // A page that crashes has no chance to store its results at the end.
        if (race.results.length > 0) storedRace.write({ ...race, ending: LEFT_PAGE });
      });
      return 'Finished.';
    } catch (error) {
      return signal.aborted ? signal.reason : `The race failed: ${(error as Error).message}.`;
    }
  }

  async function run(): Promise<void> {
    const controller = new AbortController();
    setRunning(controller);
    status.textContent = 'Starting…';
    progress.value = 0;
    const earlier = race;
    const current: Race = { rules: readRules(), gpu: await finding, results: [] };
    current.ending = await measure(current, controller.signal);
    moveFocusOffButton();
    setRunning(undefined);
    // A race that measured nothing does not replace one that did.
    if (current.results.length === 0 && earlier?.results.length) {
      race = earlier;
      status.textContent = `${current.ending} The previous results are still shown.`;
    } else {
      race = current;
      status.textContent = statusOf(race);
      storedRace.write(race);
    }
    showRace(race);
  }

  onSingleClick('race-start', () => (running ? running.abort('Stopped early.') : run()));
  // A held Enter would otherwise start the race and stop it at once.
  start.addEventListener(
    'keydown',
    (event) => event.repeat && event.key === 'Enter' && event.preventDefault(),
  );
  // A browser slows or freezes a page that is out of sight, while the clock of a run goes on.
  addEventListener('pagehide', () => running?.abort(LEFT_PAGE));
  document.addEventListener('visibilitychange', () => document.hidden && running?.abort(LEFT_PAGE));
  onClick('race-copy', async () => {
    part('markdown').textContent = race ? toMarkdown(race) : '';
    part('copied').textContent = await copyText(part('markdown'));
  });
  fields.addEventListener('change', () => {
    storedRules.write(readRules());
    void showRules();
  });
  for (const [extension, write] of [
    ['csv', toCsv],
    ['json', toJson],
  ] as const) {
    part(extension).addEventListener('click', () => {
      if (race) download(`forel-race-${race.rules.task}.${extension}`, new Blob([write(race)]));
    });
  }
  // Only a new width redraws the chart, as drawing it changes the height of its box.
  let width = 0;
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width !== width) requestAnimationFrame(() => race && showChart(race));
    width = contentRect.width;
  }).observe(part('chart'));
  void finding.then((gpu) => part('adapter').replaceChildren(...describeGpu(gpu)));
  part('cores').textContent =
    `forel in WebAssembly, on up to ${counted(navigator.hardwareConcurrency, 'thread')}`;
  if (race) {
    status.textContent = statusOf(race);
    showRace(race);
  }
  void showRules();
  return { hide: () => running?.abort(LEFT_VIEW) };
}
