/**
 * Watches Chrome's process to explain a failed start. Over a pipe, Puppeteer discards Chrome's error output and lets a
 * failed spawn crash Node. It exposes the process only after a successful start, so the monitor gets it from Node's
 * diagnostics channel.
 */
import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { setTimeout as delay } from 'node:timers/promises';

export interface StartMonitor {
  /** Why the start failed, once the process has ended. Falls back on `symptom` if the process shows no cause. */
  explain(symptom: string): Promise<string>;
  stop(): void;
}

/** How long to wait for the process to close. Chrome's children may hold its streams open. */
const ENDING_MS = 1000;
const LAST_CHARACTERS = 2000;

export function monitorStart(program: string): StartMonitor {
  let ended: Promise<unknown> | undefined;
  let cause: string | undefined;
  let said = '';

  function watch(child: ChildProcess): void {
    if (ended || child.spawnfile !== program) return;
    ended = new Promise((resolve) => child.once('close', resolve));
    child.on('error', ({ message }) => {
      cause = `the system cannot run it (${message})`;
    });
    child.once('exit', (status) => {
      if (status) cause = `it quit with status ${status}`;
    });
    child.stderr?.on('data', (text) => {
      said = (said + text).slice(-LAST_CHARACTERS);
    });
  }

  // Node announces a process just before it sets `spawnfile`, so wait one tick.
  const onProcess = (message: unknown): void =>
    process.nextTick(watch, (message as { process: ChildProcess }).process);
  subscribe('child_process', onProcess);
  return {
    async explain(symptom) {
      await Promise.race([ended, delay(ENDING_MS, undefined, { ref: false })]);
      return `${cause ?? symptom}\n${said}`.trim();
    },
    stop: () => unsubscribe('child_process', onProcess),
  };
}
