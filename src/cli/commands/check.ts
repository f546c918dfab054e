/** `forel doctor --check`: every kernel against the CPU backend, and some times, as a block to paste into an issue. */
import { cpus } from 'node:os';
import { version } from '../../../package.json';
import { createContext } from '../../index.ts';
import type { Gpu } from '../backends/gpu.ts';
import { runJob } from '../backends/job.ts';
import { interrupted, until } from '../process/interruption.ts';
import { printable } from '../process/messages.ts';
import { differences, kernelTrials, TIMED_TRIALS, type Trial } from './trials.ts';

/**
 * A timed call's rows are doubled until the two backends together take this long. A time limit lets a slow adapter
 * finish too.
 */
const ENOUGH_MS = { hardware: 2000, software: 200 };
const [FEWEST_ROWS, MOST_ROWS] = [250, 256_000];

export const RUNTIME = `${version}, on Node ${process.versions.node}, ${process.platform} ${process.arch}`;

interface Times {
  cpu: number;
  gpu: number;
}

function timeRow(title: string, ...cells: string[]): string {
  return title.padEnd(30) + cells.map((cell) => cell.padStart(14)).join('');
}

/** Prints the block a line at a time. Returns whether WebGPU gave the CPU's result in every call. */
export async function runCheck(
  { adapter, version: browser, probe }: Pick<Gpu, 'adapter' | 'version' | 'probe'>,
  write: (line: string) => void,
  trials = kernelTrials(),
  timed = TIMED_TRIALS,
): Promise<boolean> {
  const context = await createContext({ backend: 'cpu' });
  const print = (line: string): void => write(printable(line));
  const kernels = new Set<string>();
  const enough = ENOUGH_MS[adapter.software ? 'software' : 'hardware'];
  let faults = 0;

  /**
   * Runs a trial on both backends and returns their times. Prints the fault and returns undefined if it fails or they
   * differ.
   */
  async function compare(trial: Trial): Promise<Times | undefined> {
    try {
      const gpu = await until(interrupted, probe(trial.job, trial.tiled));
      for (const kernel of gpu.kernels) kernels.add(kernel);
      const start = performance.now();
      const expected = await runJob(trial.job, context, { signal: interrupted });
      const cpu = performance.now() - start;
      const fields = differences(trial, gpu.result, expected);
      if (fields.length === 0) return { cpu, gpu: gpu.milliseconds };
      print(`DIFFERS   ${trial.title}: ${fields.join(', ')}`);
    } catch (error) {
      interrupted.throwIfAborted();
      print(`FAILS     ${trial.title}: ${(error as Error).message}`);
    }
    faults++;
    return undefined;
  }

  async function time(trialOf: (rows: number) => Trial): Promise<void> {
    // The first run compiles, so its time is not used.
    if (!(await compare(trialOf(FEWEST_ROWS)))) return;
    for (let rows = FEWEST_ROWS; ; rows *= 2) {
      const trial = trialOf(rows);
      const times = await compare(trial);
      if (!times) return;
      const { cpu, gpu } = times;
      if (cpu + gpu < enough && rows < MOST_ROWS) continue;
      return print(
        timeRow(trial.title, `${cpu.toFixed(0)} ms`, `${gpu.toFixed(0)} ms`, (cpu / gpu).toPrecision(2)),
      );
    }
  }

  print('```text');
  try {
    print(`forel     ${RUNTIME}`);
    print(`CPU       ${cpus()[0]?.model.trim() ?? 'unnamed'}, ${context.threads} threads`);
    print(`Browser   ${browser}`);
    print(
      `Adapter   ${adapter.name} (${adapter.software ? "software: these times are not a GPU's" : 'hardware'})`,
    );
    for (const trial of trials) await compare(trial);
    print(
      `Kernels   ${kernels.size} ran; ${trials.length - faults} of ${trials.length} calls gave the CPU's result`,
    );
    print(timeRow('Default call', 'CPU', 'WebGPU', 'CPU / WebGPU'));
    for (const trialOf of timed) await time(trialOf);
    print(`Result    ${faults === 0 ? 'passed' : 'FAILED'}`);
    return faults === 0;
  } finally {
    print('```');
    context.destroy();
  }
}
