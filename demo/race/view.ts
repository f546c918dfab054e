/** The Race view: its controls, and the results as they come in. */
import { counted, whole } from '../../src/table/describe/figures.ts';
import { copyText } from '../ui/clipboard.ts';
import { byId, element, onClick, onSingleClick } from '../ui/dom.ts';
import { download } from '../ui/download.ts';
import { kept } from '../ui/kept.ts';
import { explore } from '../ui/working.ts';
import { plotRace } from './chart.ts';
import { toCsv, toJson, toMarkdown } from './export.ts';
import { findGpu, type Gpu, nameOf, type Race, type Rules, runRace, sizesOf } from './race.ts';
import { reasonsOf, tableOf, verdictOf } from './table.ts';
import { DATA, type DataName, LANES, SIZES, TASKS, type TaskName } from './tasks.ts';
import markup from './view.html?raw';
import './style.css';

const LIMITS = [0.25, 1, 3, 10, 30];
const LEFT = 'Stopped when you left this view, as other work would spoil the times.';
const WAIT_MS = 100;
const DEFAULT_LIMIT = 3;
const DEFAULT_LARGEST = 32_000;

const part = (name: string): HTMLElement => byId(`race-${name}`, HTMLElement);

function select(
  name: string,
  choices: [value: string | number, text: string][],
  first?: number,
): HTMLSelectElement {
  const list = byId(`race-${name}`, HTMLSelectElement);
  list.append(...choices.map(([value, text]) => new Option(text, String(value), false, value === first)));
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

export function mount(root: HTMLElement): { hide(): void } {
  root.classList.add('race');
  root.innerHTML = markup;
  const task = select(
    'task',
    Object.entries(TASKS).map(([name, { title }]) => [name, title]),
  );
  const data = select('data', Object.entries(DATA));
  const largest = select(
    'largest',
    SIZES.slice(1).map((size) => [size, whole(size)]),
    DEFAULT_LARGEST,
  );
  const limit = select(
    'limit',
    LIMITS.map((seconds) => [seconds, `${seconds} s`]),
    DEFAULT_LIMIT,
  );
  const fields = byId('race-rules', HTMLFieldSetElement);
  const progress = byId('race-progress', HTMLProgressElement);
  const [start, status] = [part('start'), part('status')];
  const finding = findGpu();
  const latest = kept<{ race: Race; status: string }>('race');
  let race = latest.read()?.race;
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

  function setRunning(controller: AbortController | undefined): void {
    running = controller;
    fields.disabled = Boolean(running);
    progress.hidden = !running;
    start.textContent = running ? 'Stop the race' : 'Start the race';
  }

  async function run(): Promise<void> {
    const controller = new AbortController();
    setRunning(controller);
    status.textContent = 'Starting…';
    progress.value = 0;
    const current: Race = { rules: readRules(), gpu: await finding, results: [] };
    const sizes = sizesOf(current.rules);
    let ending = 'Finished.';
    try {
      while (explore.working) {
        status.textContent = 'Waiting for Explore to finish its run, which would spoil the times…';
        await new Promise((resolve) => setTimeout(resolve, WAIT_MS));
        controller.signal.throwIfAborted();
      }
      race = current;
      await runRace(current, controller.signal, (lane, size) => {
        status.textContent = `Timing ${nameOf(lane, current)} on ${counted(size, 'point')}…`;
        progress.value = (sizes.indexOf(size) + LANES.indexOf(lane) / LANES.length) / sizes.length;
        showRace(current);
        if (current.results.length > 0)
          latest.write({ race: current, status: 'Stopped when the page was left.' });
      });
    } catch (error) {
      ending = controller.signal.aborted
        ? controller.signal.reason
        : `The race failed: ${(error as Error).message}.`;
    }
    setRunning(undefined);
    status.textContent = race === current ? `${ending} ${verdictOf(current)}` : ending;
    if (race !== current) return;
    latest.write({ race, status: status.textContent });
    showRace(race);
  }

  onSingleClick('race-start', () => (running ? running.abort('Stopped early.') : run()));
  onClick('race-copy', async () => {
    part('markdown').textContent = race ? toMarkdown(race) : '';
    part('copied').textContent = await copyText(part('markdown'));
  });
  fields.addEventListener('change', showRules);
  for (const [extension, write] of [
    ['csv', toCsv],
    ['json', toJson],
  ] as const) {
    part(extension).addEventListener('click', () => {
      if (race) download(`forel-race-${race.rules.task}.${extension}`, new Blob([write(race)]));
    });
  }
  // A new chart changes the height of its own box, which must not draw another.
  let width = 0;
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width !== width) requestAnimationFrame(() => race && showChart(race));
    width = contentRect.width;
  }).observe(part('chart'));
  void finding.then((gpu) => part('adapter').replaceChildren(...describeGpu(gpu)));
  part('cores').textContent =
    `forel in WebAssembly, on up to ${counted(navigator.hardwareConcurrency, 'thread')}`;
  if (race) {
    const { rules } = race;
    [task.value, data.value, largest.value, limit.value] = [
      rules.task,
      rules.data,
      rules.largest,
      rules.limitSeconds,
    ].map(String);
    status.textContent = latest.read()?.status ?? '';
    showRace(race);
  }
  void showRules();
  return { hide: () => running?.abort(LEFT) };
}
