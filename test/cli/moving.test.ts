/** Where the command's `auto` runs a job, with a pretended GPU in Chrome's place. */
import { expect, test } from 'vitest';
import { Backends } from '../../src/cli/backends/backends.ts';
import { runJob } from '../../src/cli/backends/job.ts';
import { Task } from '../../src/cli/process/task.ts';
import { ForelError } from '../../src/index.ts';
import { blobs } from '../support/data.ts';

const job = { method: 'treeCut', points: blobs(1500, 30, 3), options: { k: 3 } };
const right = await runJob(job);
/** The pretended CPU would take over a thousand seconds. */
const CPU = 100;
const FAST = { rate: 100 * CPU, wait: 1, compile: 50 };

/** Runs the job twice: each result or error, what was said, and how often the GPU was started and used. */
async function twice(speed, failure?, cpu = CPU) {
  const backends = await Backends.find({ backend: 'auto', chrome: process.execPath, threads: 1 });
  const seen = { starts: 0, runs: 0, said: [], results: [] };
  const gpu = {
    adapter: { name: 'pretend', software: false },
    lost: new AbortController().signal,
    speed: async () => speed,
    close: async () => {},
    async run() {
      seen.runs++;
      if (failure) throw failure;
      return { ...right, backend: 'webgpu' };
    },
  };
  Object.assign(backends, { start: async () => ++seen.starts && gpu });
  backends.chooser.cpu = cpu;
  for (const file of ['a.csv', 'b.csv']) {
    const task = Object.assign(new Task(file, file), { say: (message) => seen.said.push(message) });
    const { result } = await backends.compute(job, task).catch((error) => ({ result: error }));
    seen.results.push(result);
    task.end();
  }
  await backends.end();
  return seen;
}

test.each([
  ['fast', 'webgpu', FAST],
  ['slow', 'cpu', { ...FAST, rate: CPU / 2 }],
  ['distant', 'cpu', { ...FAST, wait: 1e6 }],
  ['slowly compiling', 'cpu', { ...FAST, compile: 1e6 }],
])('with a %s GPU, long jobs run on %s', async (_, backend, speed) => {
  expect(await twice(speed)).toMatchObject({ starts: 1, results: [{ backend }, { backend }] });
});

test('short jobs start no browser', async () => {
  expect(await twice(FAST, undefined, 1e8)).toMatchObject({ starts: 0, results: [right, right] });
});

test.each([
  [new ForelError('device-lost', 'gone'), 1, 'the GPU failed'],
  [new ForelError('internal', 'refused'), 1, 'the GPU failed'],
  [new TypeError('fetch failed'), 1, 'the GPU failed'],
  [new ForelError('too-large', 'no room'), 2, 'the job is too large for the GPU'],
])('after %s the CPU answers, and of two files %i try the GPU', async (failure, runs, why) => {
  const seen = await twice(FAST, failure);
  expect(seen.results).toEqual(Array(2).fill({ ...right, fallback: failure.message }));
  expect(seen.runs).toBe(runs);
  expect(seen.said).toContain(`Going back to the CPU, as ${why}: ${failure.message}`);
});

test('invalid input is no failure of the GPU', async () => {
  const failure = new ForelError('invalid-input', 'bad');
  expect(await twice(FAST, failure)).toMatchObject({ runs: 2, results: [failure, failure] });
});
