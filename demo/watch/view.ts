/** The Watch view: the visitor's points go to the worker, and the run that comes back is played. */
import { counted, rounded } from '../../src/table/describe/figures.ts';
import { byId, onClick, titledOptions } from '../ui/dom.ts';
import { kept } from '../ui/kept.ts';
import { ALGORITHMS } from './algorithms.ts';
import { createBoard } from './board.ts';
import type { Algorithm, Film } from './film.ts';
import { listenToPen } from './pen.ts';
import { createPlayer } from './player.ts';
import { createRecorder } from './recorder.ts';
import { erasedAt, MAX_POINTS, PRESETS, type Spot, withSpot } from './sketch.ts';
import { FIRST_STATE, kOf, type State, spotsOf, withEdit, withK, withNewDrawing } from './state.ts';
import { plotTrace } from './trace.ts';
import markup from './view.html?raw';
import './style.css';

const part = (name: string): HTMLElement => byId(`watch-${name}`, HTMLElement);
const drawingTitle = (at: number): string => (at === 0 ? 'Your own' : `Your own ${at + 1}`);

function showReading(film: Film | undefined, index: number): void {
  const all = film?.frames.flatMap(({ reading }) => reading ?? []) ?? [];
  const now = film?.frames.slice(0, index + 1).findLast(({ reading }) => reading)?.reading;
  const shown = now ?? all.at(0);
  part('name').textContent = shown?.name ?? '';
  part('value').textContent = now ? rounded(now.value < 1000 ? now.value : Math.round(now.value)) : '–';
  const trace = part('trace');
  trace.replaceChildren(shown && trace.clientWidth > 0 ? plotTrace(all, shown.name, now, trace) : '');
}

export function mount(root: HTMLElement): { hide(): void } {
  root.classList.add('watch');
  root.innerHTML = markup;
  const [algorithms, sources, tool] = ['algorithm', 'preset', 'tool'].map((name) =>
    byId(`watch-${name}`, HTMLSelectElement),
  );
  const [radius, k] = ['radius', 'k'].map((name) => byId(`watch-${name}`, HTMLInputElement));
  const [caption, error] = [part('caption'), part('error')];
  algorithms.append(...titledOptions(ALGORITHMS));
  sources.append(...titledOptions(PRESETS), new Option(drawingTitle(0), 'own'));

  const stored = kept<State>('watch');
  let state = stored.read() ?? FIRST_STATE;
  let spots: Spot[] = [];
  let film: Film | undefined;
  let index = 0;
  /** Whether the stroke in progress has changed the points. */
  let edited = false;

  const board = createBoard();
  const player = createPlayer((at, milliseconds, playing) => {
    index = at;
    board.node.style.setProperty('--glide', `${milliseconds}ms`);
    board.draw(spots, film, film?.frames[index]);
    // A screen reader could not keep up with a run that is playing.
    caption.ariaLive = playing ? 'off' : 'polite';
    caption.textContent = film?.frames[index].caption ?? '';
    showReading(film, index);
  });
  caption.before(board.node, player.node);

  const recorder = createRecorder((reply) => {
    root.ariaBusy = 'false';
    if ('error' in reply) {
      error.textContent = reply.error;
      error.hidden = false;
      return;
    }
    film = reply.film;
    const { calls } = ALGORITHMS[state.algorithm];
    const where = film.backend === 'cpu' ? 'on the CPU, as a job this small needs no WebGPU' : 'on WebGPU';
    part('origin').textContent = `These steps come from the library’s ${calls}, run ${where}.`;
    player.load(film.frames);
  });

  function showControls(): void {
    const { algorithm, drawings } = state;
    const presets = Object.keys(PRESETS).length;
    // "Your own" is listed from the start, to show that one can draw.
    sources.options[presets].disabled = !drawings.own;
    for (const [at, name] of Object.keys(drawings).entries()) {
      if (!sources.options[presets + at]) sources.add(new Option(drawingTitle(at), name));
    }
    sources.value = state.source;
    algorithms.value = algorithm;
    tool.value = state.tool;
    radius.value = part('radius-value').textContent = String(state.radius);
    k.value = part('k-value').textContent = String(kOf(state));
    part('about').textContent = ALGORITHMS[algorithm].about;
    part('radius-field').hidden = algorithm !== 'forel';
    part('k-field').hidden = algorithm === 'forel';
    part('restart').hidden = algorithm === 'tree';
  }

  /** Shows a state's controls and bare points, and drops the film, which was made from another state. */
  function show(next: State): void {
    state = next;
    spots = spotsOf(state);
    showControls();
    film = undefined;
    error.hidden = true;
    recorder.submit(undefined);
    player.load([]);
    board.draw(spots);
    showReading(film, 0);
    caption.textContent = '';
    const full = spots.length === MAX_POINTS ? ', the most' : '';
    part('count').textContent = counted(spots.length, 'point') + full;
  }

  /** Shows and stores a state, and asks the worker for its film. */
  function record(next: State): void {
    show(next);
    stored.write(state);
    const { algorithm, seed, radius } = state;
    const fewest = algorithm === 'forel' ? 1 : kOf(state);
    root.ariaBusy = String(spots.length >= fewest);
    if (spots.length < fewest) {
      caption.textContent = `Draw at least ${counted(fewest, 'point')} on the board.`;
      part('origin').textContent = '';
      return;
    }
    recorder.submit({ algorithm, points: Float64Array.from(spots.flat()), seed, k: kOf(state), radius });
  }

  function edit(changed: Spot[]): void {
    if (changed.length === spots.length) return;
    edited = true;
    show(withEdit(state, changed));
  }

  listenToPen(board.node, {
    apply: (spot) => edit(state.tool === 'pen' ? withSpot(spots, spot) : erasedAt(spots, spot)),
    erase: (spot) => edit(erasedAt(spots, spot)),
    lift() {
      if (edited) record(state);
      edited = false;
    },
    aim: board.aim,
  });
  onClick('watch-clear', () => record({ ...withNewDrawing(state, []), tool: 'pen' }));
  onClick('watch-restart', () => record({ ...state, seed: state.seed + 1 }));
  sources.addEventListener('change', () => record({ ...state, source: sources.value }));
  algorithms.addEventListener('change', () => record({ ...state, algorithm: algorithms.value as Algorithm }));
  radius.addEventListener('input', () => record({ ...state, radius: radius.valueAsNumber }));
  k.addEventListener('input', () => record(withK(state, k.valueAsNumber)));
  // The film does not depend on the tool, so it stays.
  tool.addEventListener('change', () => {
    state = { ...state, tool: tool.value as State['tool'] };
    stored.write(state);
  });
  new ResizeObserver(() => showReading(film, index)).observe(part('trace'));
  record(state);
  return { hide: player.pause };
}
