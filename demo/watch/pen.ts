import { gap, HEIGHT, onBoard, type Spot, WIDTH } from './sketch.ts';

export interface PenListeners {
  /** The chosen tool is used at this spot. */
  apply(spot: Spot): void;
  erase(spot: Spot): void;
  /** The stroke is over. */
  lift(): void;
  /** Where the keyboard's cursor is. */
  aim(spot: Spot): void;
}

/** A drag leaves a point every `STRIDE`, moved at random within `SCATTER`, so that a stroke has some width. */
const STRIDE = 1.4;
const SCATTER = 3.5;
/** How far a finger must move sideways to start a stroke. */
const SIDEWAYS = 4;
const KEY_STEP = 2;
const ARROWS: Readonly<Record<string, Spot>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function listenToPointer(board: SVGSVGElement, on: PenListeners): void {
  let last: Spot | undefined;
  /** A finger draws nothing until it lifts or goes sideways, as it may be scrolling. */
  let waiting = false;
  const spotOf = ({ clientX, clientY }: PointerEvent): Spot => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM()?.inverse());
    return [x, y];
  };
  const scattered = (value: number): number => value + SCATTER * (Math.random() - 0.5);
  board.addEventListener('pointerdown', (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    board.setPointerCapture(event.pointerId);
    last = spotOf(event);
    waiting = event.pointerType === 'touch';
    if (!waiting) on.apply(last);
  });
  board.addEventListener('pointermove', (event) => {
    if (!event.isPrimary) return;
    const to = spotOf(event);
    if (waiting && last && Math.abs(to[0] - last[0]) < Math.max(SIDEWAYS, Math.abs(to[1] - last[1]))) return;
    waiting = false;
    while (last && gap(last, to) >= STRIDE) {
      const share = STRIDE / gap(last, to);
      last = [last[0] + share * (to[0] - last[0]), last[1] + share * (to[1] - last[1])];
      on.apply([scattered(last[0]), scattered(last[1])]);
    }
  });
  board.addEventListener('pointerup', () => waiting && last && on.apply(last));
  board.addEventListener('lostpointercapture', () => {
    last = undefined;
    on.lift();
  });
}

function listenToKeys(board: SVGSVGElement, on: PenListeners): void {
  let cursor: Spot = [WIDTH / 2, HEIGHT / 2];
  on.aim(cursor);
  board.addEventListener('keydown', (event) => {
    const { key, shiftKey, altKey, ctrlKey, metaKey } = event;
    if (altKey || ctrlKey || metaKey) return;
    if (key in ARROWS) {
      const step = shiftKey ? 5 * KEY_STEP : KEY_STEP;
      const moved: Spot = [cursor[0] + step * ARROWS[key][0], cursor[1] + step * ARROWS[key][1]];
      if (onBoard(moved)) cursor = moved;
      on.aim(cursor);
    } else if (key === 'Enter' || key === ' ') {
      on.apply(cursor);
      on.lift();
    } else if (key === 'Delete' || key === 'Backspace') {
      on.erase(cursor);
      on.lift();
    } else return;
    event.preventDefault();
  });
}

/** Turns a pointer and the keyboard into strokes on the board. */
export function listenToPen(board: SVGSVGElement, on: PenListeners): void {
  listenToPointer(board, on);
  listenToKeys(board, on);
}
