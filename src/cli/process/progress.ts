/** The progress bar. It shows only when standard error is a terminal, and leaves nothing behind. */
import type { createLogUpdate } from 'log-update';

interface Progress {
  fraction: number;
  /** The label, already made safe for the terminal. */
  text: string;
}

const BAR_CELLS = 24;
const FRAME_MS = 80;

let line: ReturnType<typeof createLogUpdate> | undefined;
let shown: Progress | undefined;
let drawnAt = -Infinity;

export async function enableProgress(): Promise<void> {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb' || process.env.CI) return;
  // A hidden cursor would stay hidden if the process were killed.
  line = (await import('log-update')).createLogUpdate(process.stderr, { showCursor: true });
}

export function hasProgressBar(): boolean {
  return line !== undefined;
}

function draw(): void {
  if (!shown) line?.clear();
  if (!line || !shown) return;
  const bar = '█'.repeat(Math.round(BAR_CELLS * shown.fraction)).padEnd(BAR_CELLS, '░');
  line(`${bar} ${String(Math.floor(100 * shown.fraction)).padStart(3)}% ${shown.text}`);
  drawnAt = performance.now();
}

export function showProgress(progress: Progress | undefined): void {
  const due = progress?.text !== shown?.text || performance.now() - drawnAt > FRAME_MS;
  shown = progress;
  if (due) draw();
}

/** Prints above the bar. */
export function printAbove(text: string): void {
  line?.clear();
  process.stderr.write(text);
  draw();
}
