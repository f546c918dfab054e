/** Runs in the page: a device that passes for hardware, so that work is cut up as it would be for a real GPU. */
import { engineOf } from '../../src/backend/context.ts';
import { runJob } from '../../src/cli/backends/job.ts';
import { probe } from '../../src/cli/backends/probe.ts';
import { differences, kernelTrials } from '../../src/cli/commands/trials.ts';
import * as forel from '../../src/index.ts';
import { blobs } from './data.ts';

const library = { ...forel };

// Compatibility mode has the lowest limits that an application's device can have.
const device = await (await navigator.gpu.requestAdapter({ featureLevel: 'compatibility' })).requestDevice();
Object.defineProperty(device, 'adapterInfo', { value: { vendor: 'pretend' } });
const contexts = [
  await forel.createContext({ device, requireHardware: true }),
  await forel.createContext({ backend: 'cpu' }),
];

async function agrees(name, points, options) {
  const results = await Promise.all(
    contexts.map((context) => library[name](points, { ...options, context })),
  );
  const [gpu, cpu] = results.map(({ labels, order }) => (labels ?? order).join());
  return gpu === cpu;
}

/** The calls of `forel doctor --check` whose results differ from the CPU's, and the kernels that they ran. */
export async function disagreements() {
  const [wrong, ran] = [[], []];
  for (const trial of kernelTrials()) {
    const { result, kernels } = await probe(trial.job, contexts[0], trial.tiled);
    const fields = differences(trial, result, await runJob(trial.job, contexts[1]));
    wrong.push(...fields.map((field) => `${trial.title}: ${field}`));
    ran.push(...kernels);
  }
  return { wrong, ran };
}

/** The most moves that FOREL puts in one compute pass, at three dispatches a move. */
export async function movesInSubmit(dimensions) {
  const { prototype } = GPUComputePassEncoder;
  const real = prototype.dispatchWorkgroups;
  const counts = new Map();
  prototype.dispatchWorkgroups = function (...args) {
    counts.set(this, (counts.get(this) ?? 0) + 1);
    real.apply(this, args);
  };
  try {
    const same = await agrees('forel', blobs(4, dimensions, 2), { radius: 1 });
    return { moves: Math.max(...counts.values()) / 3, agrees: same };
  } finally {
    prototype.dispatchWorkgroups = real;
  }
}

/** An "auto" context on the device, which takes its GPU's speed to be the given one. */
async function withSpeed(speed) {
  const context = await forel.createContext({ device, backend: 'auto' });
  const gpu = await engineOf(context).connect();
  engineOf(context).chooser.speed = speed;
  return { context, gpu };
}

const FAST = { rate: 1e15, wait: 1e-9, compile: 0 };

/** The device's real speed, and the backend that one job gets at other speeds. */
export async function choices() {
  const on = async (speed, rows = 500) =>
    (await forel.spanningTree(blobs(rows, 30, 3), { context: (await withSpeed(speed)).context })).backend;
  return {
    measured: await (await withSpeed()).gpu.speed(),
    slow: await on({ ...FAST, rate: 1e3 }),
    fast: await on(FAST),
    distant: await on({ ...FAST, wait: 1e3 }),
    small: await on(FAST, 20),
  };
}

/** A k-means whose sums do not fit in one buffer. */
export async function tooLarge() {
  const [points, options] = [blobs(400, 64, 3), { k: 50, restarts: 1 }];
  const { context, gpu } = await withSpeed(FAST);
  const forced = await forel.createContext({ device });
  for (const { open } of [gpu, await engineOf(forced).connect()]) {
    const session = open();
    session.hardware.maxBytes = 2 ** 16;
    session.close();
  }
  const { backend, labels } = await forel.kmeans(points, { ...options, context });
  return {
    auto: backend,
    same: labels.join() === (await forel.kmeans(points, { ...options, context: contexts[1] })).labels.join(),
    webgpu: await forel.kmeans(points, { ...options, context: forced }).catch(({ code }) => code),
  };
}
