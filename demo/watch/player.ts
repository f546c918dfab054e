import { element } from '../ui/dom.ts';
import { kept } from '../ui/kept.ts';
import type { Frame } from './film.ts';

export interface Player {
  node: HTMLElement;
  /** Starts from the first of these frames. With none, the controls are disabled. */
  load(frames: Frame[]): void;
  pause(): void;
}

const BEAT_MS = 700;
const SPEEDS = [0.25, 0.5, 1, 2, 4, 16];

/** Play, pause, step and seek. `show` gets the frame to draw, and the time that its motion may take. */
export function createPlayer(show: (index: number, milliseconds: number, playing: boolean) => void): Player {
  const button = (name: string, text: string): HTMLButtonElement =>
    element('button', { type: 'button', id: `watch-${name}` }, text);
  const [play, back, step] = [button('play', 'Play'), button('back', 'Back'), button('step', 'Step')];
  play.className = 'primary';
  const seek = element('input', { type: 'range', id: 'watch-seek', min: '0', ariaLabel: 'Step of the run' });
  const place = element('span', { id: 'watch-place' });
  const speed = element(
    'select',
    { id: 'watch-speed', ariaLabel: 'Speed' },
    ...SPEEDS.map((times) => new Option(`${times}×`, String(times))),
  );
  const storedSpeed = kept<string>('watch speed');
  speed.value = storedSpeed.read() ?? '1';
  let frames: Frame[] = [];
  let index = 0;
  let request: number | undefined;

  const frameMs = (): number => (BEAT_MS * (frames[index].beats ?? 1)) / Number(speed.value);
  const atEnd = (): boolean => index >= frames.length - 1;

  function render(): void {
    const empty = frames.length === 0;
    const playing = request !== undefined;
    play.textContent = playing ? 'Pause' : atEnd() && !empty ? 'Replay' : 'Play';
    // A button that is really disabled would drop the keyboard's focus at the last step.
    play.ariaDisabled = String(empty);
    back.ariaDisabled = String(index === 0);
    step.ariaDisabled = String(atEnd());
    seek.disabled = empty;
    seek.max = String(Math.max(0, frames.length - 1));
    seek.value = String(index);
    place.textContent = empty ? '' : `${index + 1} / ${frames.length}`;
    seek.ariaValueText = place.textContent;
    if (!empty) show(index, 0.7 * Math.min(frameMs(), BEAT_MS), playing);
  }

  function goTo(wanted: number): void {
    if (request !== undefined) cancelAnimationFrame(request);
    request = undefined;
    index = Math.max(0, Math.min(frames.length - 1, wanted));
    render();
  }

  function start(): void {
    if (frames.length === 0) return;
    if (atEnd()) index = 0;
    let since = performance.now();
    const tick = (now: number): void => {
      // A hidden page gets no animation frames, and must not skip the steps that it missed.
      since = Math.max(since, now - frameMs() - 100);
      const from = index;
      for (; !atEnd() && now - since >= frameMs(); index++) since += frameMs();
      request = atEnd() ? undefined : requestAnimationFrame(tick);
      if (index !== from || atEnd()) render();
    };
    request = requestAnimationFrame(tick);
    render();
  }

  play.addEventListener('click', () => (request === undefined ? start() : goTo(index)));
  back.addEventListener('click', () => goTo(index - 1));
  step.addEventListener('click', () => goTo(index + 1));
  speed.addEventListener('change', () => storedSpeed.write(speed.value));
  seek.addEventListener('input', () => goTo(seek.valueAsNumber));
  return {
    node: element('div', { className: 'watch-player' }, play, back, step, speed, seek, place),
    load(given) {
      frames = given;
      goTo(0);
    },
    pause: () => goTo(index),
  };
}
