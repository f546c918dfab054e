/**
 * On a pipe, Puppeteer drops what Chrome says as it fails, and leaves a failed spawn to crash Node. It hands
 * over the process only after a good start, so this takes it from Node's own channel.
 */
import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { setTimeout as delay } from 'node:timers/promises';

export interface StartMonitor {
  /** Why the start failed, once the process has ended. `symptom` serves if the process shows no cause. */
  explain(symptom: string): Promise<string>;
  stop(): void;
}

/** Chrome's own children may hold its streams open. */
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

  // A process is announced just before it is given its program.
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
