/** Runs in the page: "auto" contexts on a real device that passes for fast hardware, and fails at a chosen step. */
import { engineOf } from '../../src/backend/context.ts';
import * as forel from '../../src/index.ts';
import { blobs } from './data.ts';
import { sharedDevice } from './device.ts';
import { attempt, METHODS } from './faults.ts';

const cpu = await forel.createContext({ backend: 'cpu' });
const POINTS = blobs(96, 9, 3, 4);

const refuse = () => {
  throw new TypeError('refused');
};

/** For each fault: who has the method, its name, and what happens in its place. */
const FAULTS = {
  buffer: [GPUDevice, 'createBuffer', (real, [given]) => real({ ...given, usage: 0 })],
  shader: [GPUDevice, 'createShaderModule', (real) => real({ code: 'refused' })],
  pipeline: [GPUDevice, 'createComputePipeline', refuse],
  binding: [GPUDevice, 'createBindGroup', (real, [given]) => real({ ...given, entries: [] })],
  upload: [GPUQueue, 'writeBuffer', refuse],
  dispatch: [GPUComputePassEncoder, 'dispatchWorkgroups', (real) => real(2 ** 30)],
  wait: [GPUQueue, 'onSubmittedWorkDone', () => Promise.reject(new DOMException('refused'))],
  mapping: [GPUBuffer, 'mapAsync', () => Promise.reject(new DOMException('gone', 'AbortError'))],
  room: [GPUBuffer, 'mapAsync', () => Promise.reject(new RangeError('no room'))],
  loss: [GPUCommandEncoder, 'finish', (real, _, device) => device.destroy() ?? real()],
};

const shared = await sharedDevice();
const newDevice = async () => (await navigator.gpu.requestAdapter()).requestDevice();

/** It takes every job to be faster on the GPU. With `timing`, it first times the device. */
async function eager(device, timing = false) {
  // A context reads the adapter's name only as it connects.
  Object.defineProperty(device, 'adapterInfo', { value: { vendor: 'pretend' }, configurable: true });
  const context = await forel.createContext({ device, backend: 'auto' });
  delete device.adapterInfo;
  const speed = timing ? undefined : { rate: 1, wait: 0, compile: 0 };
  Object.assign(engineOf(context).chooser, { speed, considers: async () => true, prefersGpu: () => true });
  return context;
}

/** Runs `body` with the fault at the nth use of its method, and counts the uses. */
async function failing(fault, nth, device, body) {
  const [{ prototype }, method, act] = FAULTS[fault];
  const real = prototype[method];
  let uses = 0;
  prototype[method] = function (...args) {
    return ++uses === nth ? act(real.bind(this), args, device) : real.apply(this, args);
  };
  try {
    return { outcome: await body(), uses };
  } finally {
    prototype[method] = real;
  }
}

const answer = ({ backend, fallback, ...rest }) => JSON.stringify(rest);

/** What came of a spanning tree with the fault at each of its uses, and of the context's next call. */
export async function atEachStep(fault) {
  const tree = (context) => forel.spanningTree(POINTS.slice(0, 24), { context });
  const right = answer(await tree(cpu));
  const outcomes = new Set();
  for (let nth = 1; ; nth++) {
    const device = fault === 'loss' ? await newDevice() : shared;
    const context = await eager(device);
    const { outcome, uses } = await failing(fault, nth, device, () => tree(context));
    if (uses < nth) {
      if (device !== shared) device.destroy();
      break;
    }
    const next = await failing('buffer', 0, device, () => tree(context));
    const [same, told] = [
      answer(outcome) === right,
      !!outcome.fallback && next.outcome.fallback === outcome.fallback,
    ];
    outcomes.add(
      JSON.stringify({
        backend: outcome.backend,
        same,
        told,
        laterBuffers: next.uses,
        adapter: context.adapter,
      }),
    );
  }
  return [...outcomes].map((outcome: string) => JSON.parse(outcome));
}

/** The methods that do not give the CPU's answer after their last read-back fails, and how many ran on the GPU. */
export async function atLastStep() {
  const context = await eager(shared);
  const plain = (text) => text.replace(/,?"fallback":"[^"]*"/g, '');
  const [wrong, failed] = [[], []];
  // A lack of room keeps the context on the device.
  for (const name of METHODS.filter((each) => !['cluster', 'chooseK'].includes(each))) {
    const run = () => attempt(name, { context });
    const { uses } = await failing('room', 0, shared, run);
    if (uses === 0) continue;
    const { outcome } = await failing('room', uses, shared, run);
    failed.push(name);
    if (plain(outcome) !== (await attempt(name, { context: cpu }))) wrong.push(name);
  }
  return { wrong, failed: failed.length };
}

/** A failure while the device is timed, within a choice of k, and under "webgpu". */
export async function elsewhere() {
  const refused = async (context, call) =>
    (await failing('pipeline', 1, shared, () => call({ context }).catch(({ code }) => code))).outcome;
  const tree = (options) => forel.spanningTree(POINTS, options);
  const timed = await refused(await eager(shared, true), tree);
  const chosen = await refused(await eager(shared), (on) => forel.chooseK(POINTS, { ...on, max: 3 }));
  const forced = await refused(await forel.createContext({ device: shared }), tree);
  return [timed.fallback, chosen.fallback, forced];
}

/** What a caller's own errors reject with, and then where the context runs a job. */
export async function ownErrors() {
  const context = await eager(shared);
  const controller = new AbortController();
  let thrown = false;
  const onStep = () => {
    if (thrown) return;
    thrown = true;
    throw new forel.ForelError('device-lost', 'mine');
  };
  const onProgress = () => controller.abort(new Error('stop'));
  const outcomes = [];
  for (const own of [{ onStep }, { signal: controller.signal, onProgress }, { k: 0 }, {}]) {
    const call = forel.kmeans(POINTS, { k: 3, restarts: 1, context, ...own });
    outcomes.push(
      await call.then(
        ({ backend }) => backend,
        ({ code, message }) => code ?? message,
      ),
    );
  }
  return outcomes;
}
