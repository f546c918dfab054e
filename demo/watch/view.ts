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
import { erasedAt, MAX_POINTS, PRESETS, presetSpots, type Spot, withSpot } from './sketch.ts';
import { plotTrace } from './trace.ts';
import markup from './view.html?raw';
import './style.css';

const part = (name: string): HTMLElement => byId(`watch-${name}`, HTMLElement);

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
  const [algorithms, preset, tool] = ['algorithm', 'preset', 'tool'].map((name) =>
    byId(`watch-${name}`, HTMLSelectElement),
  );
  const [radius, k] = ['radius', 'k'].map((name) => byId(`watch-${name}`, HTMLInputElement));
  const [caption, error] = [part('caption'), part('error')];
  algorithms.append(...titledOptions(ALGORITHMS));
  const own = new Option('Your own', 'own');
  preset.append(...titledOptions(PRESETS), own);
  const drawing = kept<{ spots: Spot[]; shown: boolean }>('drawing');
  let drawn = drawing.read()?.spots;
  own.disabled = !drawn;
  if (drawing.read()?.shown) preset.value = own.value;

  let spots: Spot[] = [];
  let film: Film | undefined;
  let index = 0;
  let seed = 0;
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
    const { calls } = ALGORITHMS[algorithms.value as Algorithm];
    const where = film.backend === 'cpu' ? 'on the CPU, as a job this small needs no WebGPU' : 'on WebGPU';
    part('origin').textContent = `These steps come from the library’s ${calls}, run ${where}.`;
    player.load(film.frames);
  });

  /** The film no longer fits the points or the settings. */
  function dropFilm(): void {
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

  function record(): void {
    const algorithm = algorithms.value as Algorithm;
    part('about').textContent = ALGORITHMS[algorithm].about;
    part('radius-field').hidden = algorithm !== 'forel';
    part('k-field').hidden = algorithm === 'forel';
    part('restart').hidden = algorithm === 'tree';
    part('radius-value').textContent = radius.value;
    part('k-value').textContent = k.value;
    dropFilm();
    const fewest = algorithm === 'forel' ? 1 : k.valueAsNumber;
    root.ariaBusy = String(spots.length >= fewest);
    if (spots.length < fewest) {
      caption.textContent = `Draw at least ${counted(fewest, 'point')} on the board.`;
      part('origin').textContent = '';
      return;
    }
    const points = Float64Array.from(spots.flat());
    recorder.submit({ algorithm, points, seed, k: k.valueAsNumber, radius: radius.valueAsNumber });
  }

  function usePreset(): void {
    const shape = PRESETS[preset.value];
    spots = shape ? presetSpots(shape) : (drawn ?? []);
    if (shape) k.valueAsNumber = shape.groups;
    if (drawn) drawing.write({ spots: drawn, shown: !shape });
    record();
  }

  function edit(changed: Spot[]): void {
    if (changed.length === spots.length) return;
    spots = drawn = changed;
    edited = true;
    own.disabled = false;
    preset.value = 'own';
    dropFilm();
  }

  function finishEdit(): void {
    if (!edited) return;
    drawing.write({ spots, shown: true });
    record();
    edited = false;
  }

  listenToPen(board.node, {
    apply: (spot) => edit(tool.value === 'pen' ? withSpot(spots, spot) : erasedAt(spots, spot)),
    erase: (spot) => edit(erasedAt(spots, spot)),
    lift: finishEdit,
    aim: board.aim,
  });
  onClick('watch-clear', () => {
    tool.value = 'pen';
    edit([]);
    finishEdit();
  });
  onClick('watch-restart', () => {
    seed++;
    record();
  });
  preset.addEventListener('change', usePreset);
  algorithms.addEventListener('change', record);
  for (const slider of [radius, k]) slider.addEventListener('input', record);
  new ResizeObserver(() => showReading(film, index)).observe(part('trace'));
  usePreset();
  return { hide: player.pause };
}
