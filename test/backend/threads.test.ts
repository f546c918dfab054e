import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Worker } from 'node:worker_threads';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { WORKLOADS } from '../../bench/workloads.ts';
import { Helper } from '../../src/backend/cpu/helper.ts';
import { Pool } from '../../src/backend/cpu/pool.ts';
import * as forel from '../../src/index.ts';
import { expectRefused } from '../support/backends.ts';
import { inPage } from '../support/browser.ts';

const functions = { ...forel };
const { table, plane } = WORKLOADS;
/** Large enough to start workers at once. */
const large = table(11_000);

afterEach(() => vi.restoreAllMocks());

/** A context, and the workers that have started since. */
async function watched(threads) {
  const workers: Worker[] = [];
  const note = (worker) => workers.push(worker);
  const context = await forel.createContext({ backend: 'cpu', threads });
  process.on('worker', note);
  onTestFinished(() => {
    process.off('worker', note);
    context.destroy();
  });
  return { context, workers, running: () => workers.filter(({ threadId }) => threadId >= 0).length };
}

const wide = ({ data, dimensions }) => ({ data: Float64Array.from(data, (x) => x / 3), dimensions });
const weights = Array.from({ length: 9000 }, (_, row) => (row % 7) / 3);

describe('the answer is the same to the last bit on any number of threads', () => {
  test.each([
    ['spanningTree', 'table', [table(3000)], {}],
    ['spanningTree', 'plane', [plane(5000)], {}],
    ['spanningTree', 'grid', [WORKLOADS.grid(3000)], {}],
    ['hdbscan', 'table, with long lists', [table(2500)], { minClusterSize: 70 }],
    ['linkage', 'table', [table(2500)], {}],
    ['linkage', 'table, averaged', [table(1700)], { method: 'average' }],
    ['kmeans', 'table', [table(9000)], { k: 70 }],
    ['kmeans', 'float64 with weights', [wide(table(9000))], { k: 5, weights, restarts: 2 }],
    ['kmeans', 'grid, with close calls', [WORKLOADS.grid(9000)], { init: plane(40), maxIterations: 9 }],
    ['referenceSets', 'table', [table(4200)], { k: 4 }],
    ['umap', 'plane', [plane(4200)], { neighbors: 4, dimensions: 3 }],
    ['gaussianMixture', 'plane', [plane(4200)], { k: 3 }],
    ['pca', 'table', [table(4200)], { dimensions: 3 }],
    ['macqueen', 'plane', [plane(7000)], { k: 4 }],
    ['silhouette', 'table', [table(2000), Array.from({ length: 2000 }, (_, row) => row % 3)], {}],
  ])('%s of the %s', async (method, _, inputs, options) => {
    // These jobs are too small to be given workers otherwise.
    vi.spyOn(Pool.prototype, 'worth').mockImplementation(function (_, most) {
      return Math.max(1, Math.floor(Math.min(this.size, most)));
    });
    const [one, three] = [await watched(1), await watched(3)];
    const expected = await functions[method](...inputs, { ...options, context: one.context });
    expect(one.workers).toEqual([]);
    expect(await functions[method](...inputs, { ...options, context: three.context })).toEqual(expected);
    expect(three.workers.length).toBeGreaterThan(1);
  });
});

test('a small job starts no worker, a large one does, and destroy ends them', async () => {
  const { context, workers, running } = await watched(2);
  await forel.spanningTree(table(1000), { context });
  expect(workers).toEqual([]);
  await forel.spanningTree(large, { context });
  await forel.spanningTree(large, { context });
  expect([workers.length, running(), context.threads]).toEqual([2, 2, 2]);
  context.destroy();
  await expect.poll(running).toBe(0);
});

test('calls at the same time share the workers', async () => {
  const { context, workers } = await watched(2);
  const trees = await Promise.all([large, large].map((points) => forel.spanningTree(points, { context })));
  expect(trees[1]).toEqual(trees[0]);
  expect(workers).toHaveLength(2);
});

describe('the next call works after', () => {
  async function interrupted(interrupt) {
    const { context, workers } = await watched(2);
    const sent = vi.spyOn(Helper.prototype, 'send');
    const controller = new AbortController();
    let once = true;
    const onProgress = (done) => {
      if (done > 0.05 && once) interrupt({ controller, workers });
      once &&= done <= 0.05;
    };
    const { signal } = controller;
    const error = await forel.spanningTree(large, { context, signal, onProgress }).catch((error) => error);
    const helpers = [...new Set(sent.mock.contexts as Helper[])];
    expect(helpers.map(({ busy }) => busy)).toEqual([false, false]);
    const alone = (await watched(1)).context;
    expect(await forel.spanningTree(large, { context })).toEqual(
      await forel.spanningTree(large, { context: alone }),
    );
    return error;
  }

  test('an abort, which leaves no worker busy', async () => {
    expect(await interrupted(({ controller }) => controller.abort('enough'))).toBe('enough');
  });

  test('the death of a worker, which is an error', async () => {
    const error = await interrupted(({ workers }) => workers.map((worker) => worker.terminate()));
    expect(error).toMatchObject({ code: 'internal', message: expect.stringMatching(/worker .* stopped/) });
  });
});

test('destroying a context rejects the call that has its workers', async () => {
  const { context } = await watched(2);
  const onProgress = (done) => done > 0.05 && context.destroy();
  await expectRefused(forel.spanningTree(large, { context, onProgress }), /destroyed/, 'unavailable');
});

test('idle workers let a process end, and busy ones do not', async () => {
  const script = `import { createContext, spanningTree } from './dist/index.js';
    const data = Float32Array.from({ length: 11000 * 32 }, (_, at) => Math.sin(at * at));
    const context = await createContext({ threads: 2 });
    let workers = 0;
    process.on('worker', () => workers++);
    const { to } = await spanningTree({ data, dimensions: 32 }, { context });
    console.log(to.length, workers, process.getActiveResourcesInfo().includes('Timeout'));
    setTimeout(() => process.exit(1), 5000).unref();`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script]);
  expect(stdout).toBe('10999 2 false\n');
});

test.each([
  ['allows them', '', 2],
  ['forbids them', "worker-src 'none'", 0],
])('a page whose policy %s gets the same tree', async (_, policy, expected) => {
  const { tree, answered } = await inPage(
    async (forel, policy, points) => {
      // A policy cannot be lifted, so it goes on a frame, whose workers stand in for the page's.
      const frame = document.body.appendChild(document.createElement('iframe'));
      const meta = { httpEquiv: 'Content-Security-Policy', content: policy };
      frame.contentDocument.head.append(Object.assign(frame.contentDocument.createElement('meta'), meta));
      const [own, heard] = [globalThis.Worker, new Set()];
      globalThis.Worker = class extends frame.contentWindow.Worker {
        constructor(url) {
          super(url);
          this.addEventListener('message', () => heard.add(this));
        }
      };
      const context = await forel.createContext({ backend: 'cpu', threads: 2 });
      const tree = await forel.spanningTree(points, { context }).finally(() => {
        globalThis.Worker = own;
        context.destroy();
        frame.remove();
      });
      return { tree, answered: heard.size };
    },
    policy,
    large,
  );
  expect(answered).toBe(expected);
  expect(tree).toEqual(await forel.spanningTree(large));
});

test('threads must be a whole number from 1', async () => {
  for (const threads of [0, 1.5, '2']) await expectRefused(forel.createContext({ threads }), /threads/);
});
