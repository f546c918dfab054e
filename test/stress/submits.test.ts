import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as forel from '../../src/index.ts';
import { inPage, inPageModule } from '../support/browser.ts';
import { createRandom } from '../support/data.ts';

test('in both shapes every kernel gives the CPU’s answer, and no thread passes the limit on turns', async () => {
  const runs = [];
  for (const tiled of [false, true]) runs.push(await inPageModule('counted-turns.ts', 'overLimit', tiled));
  expect(runs.map(({ failed }) => failed)).toEqual([[], []]);
  const shaders = readdirSync('shaders').filter((file) => file.endsWith('.wgsl'));
  const ran = new Set(runs.flatMap(({ kernels }) => kernels.map((label) => `${label}.wgsl`)));
  // That one has no loop, and runs only when there are close calls.
  expect(shaders.filter((file) => !ran.has(file) && file !== 'scatter.wgsl')).toEqual([]);
});

test('the count of turns catches a thread that passes its limit', async () => {
  expect((await inPageModule('counted-turns.ts', 'overLimit', false, 1024)).failed).toEqual([
    'many wide centres',
    'all pairs',
  ]);
});

test('a context times both shapes for its first large job on wide points, and only then', async () => {
  const compiled = await inPage(async (forel) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const context = await forel.createContext({ device });
    const create = device.createBuffer.bind(device);
    const trials = [];
    device.createBuffer = (descriptor) => {
      trials[trials.length - 1] ||= descriptor.label === 'forel trial';
      return create(descriptor);
    };
    for (const rows of [100, 2100, 2100]) {
      const data = new Float32Array(rows * 64).map((_, at) => Math.sin(at * at));
      trials.push(false);
      await forel.predict(
        {
          sizes: new Int32Array(1024),
          centers: new Float64Array(1024 * 64).map((_, at) => Math.cos(at * at)),
          method: 'kmeans',
        },
        { data, dimensions: 64 },
        { context },
      );
    }
    device.destroy();
    return trials;
  });
  expect(compiled).toEqual([false, true, false]);
});

/** A device that passes for hardware and runs nothing. It notes each submit's dispatches, up to the first read-back. */
function idleDevice(submits) {
  const nothing = () => {};
  const createCommandEncoder = () => {
    const dispatches = [];
    let kernel = '';
    const pass = {
      setPipeline(pipeline) {
        kernel = pipeline;
      },
      setBindGroup: nothing,
      dispatchWorkgroups: (across, down) =>
        dispatches.push([kernel, across * down * (kernel.endsWith('tiled') ? 128 : 64)]),
      end: nothing,
    };
    return {
      beginComputePass: () => pass,
      clearBuffer: nothing,
      copyBufferToBuffer: nothing,
      finish: () => dispatches,
    };
  };
  return {
    limits: { maxStorageBufferBindingSize: 2 ** 27, maxBufferSize: 2 ** 28 },
    adapterInfo: { vendor: 'pretend' },
    lost: new Promise(nothing),
    pushErrorScope: nothing,
    popErrorScope: async () => null,
    queue: {
      submit: (commands) => submits.push(...commands),
      writeBuffer: nothing,
      onSubmittedWorkDone: async () => {},
    },
    createBuffer: ({ size, label }) => ({
      size,
      // A trial of speed starts small on purpose, and is no part of the job.
      destroy: () => label === 'forel trial' && submits.splice(0),
      mapAsync: () => Promise.reject(new Error('far enough')),
    }),
    createCommandEncoder,
    createComputePipeline: ({ label }) => label,
    createBindGroup: nothing,
    createBindGroupLayout: nothing,
    createPipelineLayout: nothing,
    createShaderModule: nothing,
  };
}

const cloud = (rows, dimensions) => ({
  data: new Float32Array(rows * dimensions).map(createRandom(1)),
  dimensions,
});
const fromCenters = (k) => (points) => ({
  sizes: new Int32Array(k),
  centers: points.data.slice(0, k * points.dimensions),
  method: 'kmeans',
});

test.each([
  ['a walk in 14 dimensions', 'hdbscan', 600_000, 14, /^nearest-tree/],
  ['all pairs', 'hdbscan', 30_000, 100, /^nearest-all/],
  ['many wide centres', 'predict', 4100, 1536, /^assign/, fromCenters(4096)],
  ['few points against many centres', 'predict', 4100, 16, /^assign/, fromCenters(4096)],
  ['sums over pairs', 'silhouette', 20_000, 32, /^reduce/],
])('on hardware, %s keeps the chip full', async (_, name, rows, dimensions, heavy, modelOf?) => {
  const submits = [];
  const context = await forel.createContext({ device: idleDevice(submits) });
  const points = cloud(rows, dimensions);
  const inputs = {
    predict: [modelOf?.(points), points],
    silhouette: [points, new Int32Array(rows).map((_, row) => row % 9)],
  };
  await expect({ ...forel }[name](...(inputs[name] ?? [points]), { context })).rejects.toThrow('far enough');
  const threads = submits
    .flat()
    .filter(([kernel]) => heavy.test(kernel))
    .map(([, count]) => count);
  expect(threads.length).toBeGreaterThan(0);
  expect(Math.min(...threads)).toBeGreaterThanOrEqual(2 ** 15);
});
