/** Runs in the page: every method on a real device, with a fault brought about at a chosen moment. */
import { everyMethod } from '../../bench/every-method.ts';
import * as forel from '../../src/index.ts';
import { blobs } from './data.ts';

const library = { ...forel };
const NARROW = blobs(96, 2, 3);
const WIDE = blobs(96, 9, 3, 4);
const labels = Int32Array.from(WIDE, (_, row) => Number(row >= 70));
const fitted = await forel.kmeans(WIDE, { k: 3 });

/** For each function: its points, its options, and its arguments given a copy of those points. */
const CALLS = {
  // `pca` runs on the host under every backend.
  ...Object.fromEntries(
    everyMethod(3, 4).flatMap(([name, options]) => (name === 'pca' ? [] : [[name, [WIDE, options]]])),
  ),
  // These reach other kernels than the plain call does, or take fewer steps.
  spanningTree: [NARROW, {}],
  umap: [WIDE.slice(0, 12), {}],
  forel: [NARROW, { radius: 3 }],
  forelTree: [WIDE, { k: 2, radius: 4 }],
  kmeans: [WIDE, { k: 3, restarts: 1 }],
  cluster: [NARROW, { k: 3 }],
  gaussianMixture: [WIDE, { k: 3, covariance: 'spherical' }],
  transfer: [WIDE, { k: 3, restarts: 1 }],
  linkage: [WIDE, { method: 'average' }],
  cappedLinkage: [NARROW, { maxDiameter: 4 }],
  thresholdClasses: [NARROW, { thresholds: [0.5], overlap: true }],
  dbscan: [NARROW, { radius: 1 }],
  // These are not in the catalog.
  silhouette: [WIDE, {}, (points) => [points, labels]],
  representatives: [WIDE, {}, (points) => [points, labels]],
  chooseK: [NARROW, { method: 'treeCut', max: 3 }],
  transform: [WIDE, { points: WIDE }, (points) => [NARROW, points]],
  predict: [WIDE, {}, (points) => [fitted, points]],
};

export const METHODS = Object.keys(CALLS);

/** The answer as text, or the error's code, or what was thrown. */
export function attempt(name, options, points = CALLS[name][0]) {
  const [, own, inputs = (given) => [given]] = CALLS[name];
  return library[name](...inputs(points), { ...own, ...options }).then(
    (result) => JSON.stringify(result),
    (error) => (error instanceof forel.ForelError ? error.code : error),
  );
}

/** A real device whose buffers are counted, and whose next commands can be made to fail. */
function watch(device) {
  const spy = { device, alive: new Set(), uncaptured: 0, onSubmit: undefined, onBuffer: undefined };
  const [createBuffer, submit] = [device.createBuffer.bind(device), device.queue.submit.bind(device.queue)];
  device.addEventListener('uncapturederror', () => spy.uncaptured++);
  device.createBuffer = (descriptor) => {
    const buffer = createBuffer(spy.onBuffer?.(descriptor) ?? descriptor);
    const destroy = buffer.destroy.bind(buffer);
    buffer.destroy = () => {
      spy.alive.delete(buffer);
      destroy();
    };
    spy.alive.add(buffer);
    return buffer;
  };
  device.queue.submit = (commands) => {
    if (commands.length > 0) spy.onSubmit?.();
    submit(commands);
  };
  return spy;
}

/** A context that owns its devices; `spies` gets one for each that it asks for. */
async function owning() {
  const spies = [];
  const gpu = {
    async requestAdapter(options) {
      const adapter = await navigator.gpu.requestAdapter(options);
      const requestDevice = adapter.requestDevice.bind(adapter);
      adapter.requestDevice = async (descriptor) => {
        spies.push(watch(await requestDevice(descriptor)));
        return spies.at(-1).device;
      };
      return adapter;
    },
  };
  return { context: await forel.createContext({ gpu }), spies };
}

const { context, spies } = await owning();
const spy = () => spies.at(-1);
const leaked = () => spies.reduce((count, { alive }) => count + alive.size, 0);

/** Gives a function that calls `act` the nth time that it is called itself. */
function onCall(n, act) {
  let calls = 0;
  return (...args) => (++calls === n ? act(...args) : undefined);
}

/** Each outcome is "right", or what came instead. */
async function judge(name) {
  const right = await attempt(name, { context });
  if (!/^[[{]/.test(right)) throw new Error(`${name} fails with no fault: ${right}`);
  return async (options, points?) => {
    const outcome = await attempt(name, { context, ...options }, points);
    return outcome === right ? 'right' : outcome;
  };
}

export async function interrupt(name) {
  const run = await judge(name);
  let stages = 0;
  await run({ onProgress: () => stages++ });
  const aborted = new Set([await run({ signal: AbortSignal.abort('stop') })]);
  const thrown = new Set();
  for (let stage = 1; stage <= stages; stage++) {
    const controller = new AbortController();
    const outcome = await run({
      signal: controller.signal,
      onProgress: onCall(stage, () => controller.abort('stop')),
    });
    // Some stages are reported only when time has passed, so a run may have fewer than the first.
    if (controller.signal.aborted) aborted.add(outcome);
  }
  for (const from of [0, 0.5, 1]) {
    const onProgress = (fraction) => {
      if (fraction >= from) throw 'mine';
    };
    thrown.add(await run({ onProgress }));
  }

  const points = structuredClone(CALLS[name][0]);
  const changing = run({}, points);
  for (const row of points) row.fill(Number.NaN);
  const overlapping = await Promise.all([changing, run({}), run({})]);
  return { aborted: [...aborted], thrown: [...thrown], overlapping, leaked: leaked() };
}

export async function starve(name) {
  const run = await judge(name);
  let buffers = 0;
  spy().onBuffer = () => void buffers++;
  await run({});
  const outcomes = new Set();
  // Past the device's limit, a real allocation fails; Chrome calls that a validation error.
  const size = spy().device.limits.maxBufferSize + 16;
  for (const nth of [1, 3, Math.ceil(buffers / 2), buffers]) {
    spy().onBuffer = onCall(nth, (descriptor) => ({ ...descriptor, size }));
    outcomes.add(await run({}));
  }
  spy().onBuffer = undefined;
  return { outcomes: [...outcomes], leaked: leaked() };
}

/**
 * A texture of 256 GiB is within every limit, so the driver itself refuses it. It is asked for in place of a call's
 * first, third and last buffer, which is left invalid as after a failed allocation.
 */
export async function runOutOfMemory() {
  const run = await judge('kmeans');
  const { device } = spy();
  let buffers = 0;
  spy().onBuffer = () => void buffers++;
  await run({});
  const outcomes = [];
  for (const nth of [1, 3, buffers]) {
    spy().onBuffer = onCall(nth, (descriptor) => {
      const usage = GPUTextureUsage.COPY_DST;
      device.createTexture({ size: [8192, 8192, 256], format: 'rgba32float', usage }).destroy();
      return { ...descriptor, usage: 0 };
    });
    outcomes.push(await run({}));
  }
  spy().onBuffer = undefined;
  return [...outcomes, await run({}), leaked()];
}

/** Makes one of a read-back's methods fail once, on the application's device: that call's outcome, and the next's. */
export async function failReadBack(method, name) {
  const run = await judge('distances');
  const borrowed = await forel.createContext({ device: spy().device });
  const real = GPUBuffer.prototype[method];
  GPUBuffer.prototype[method] = () => {
    GPUBuffer.prototype[method] = real;
    const error = name === 'RangeError' ? new RangeError('too big') : new DOMException('refused', name);
    if (method === 'mapAsync') return Promise.reject(error);
    throw error;
  };
  return [await run({ context: borrowed }), await run({ context: borrowed }), leaked()];
}

/** Loses the device before a call, and at a method's second submit. */
export async function loseDevice(name) {
  // The submits are counted on the device that has the kernels already.
  let submits = 0;
  spy().onSubmit = () => submits++;
  await attempt(name, { context });
  spy().onSubmit = undefined;
  const lone = await owning();
  const [{ device }] = lone.spies;
  const borrowed = await forel.createContext({ device });
  lone.spies[0].onSubmit = onCall(Math.min(2, submits), () => device.destroy());
  const during = await attempt(name, { context: lone.context });
  const before = await attempt(name, { context: borrowed });
  lone.context.destroy();
  return {
    during,
    before,
    destroyed: await attempt(name, { context: lone.context }),
    leaked: lone.spies[0].alive.size,
  };
}

export async function recover() {
  const run = await judge('spanningTree');
  const { device } = spy();
  spy().onSubmit = onCall(1, () => device.destroy());
  const outcomes = [await run({}), await run({})];
  spy().device.destroy();
  await spy().device.lost;
  return [...outcomes, await run({})];
}

export async function destroyMidCall() {
  const lone = await owning();
  lone.spies[0].onSubmit = onCall(1, () => lone.context.destroy());
  return [
    await attempt('spanningTree', { context: lone.context }),
    lone.spies.length,
    lone.spies[0].alive.size,
  ];
}

/** Mixed calls on the application's device, inside an error scope of its own that holds an error of its own. */
export async function soak(calls) {
  const { device } = spy();
  const borrowed = await forel.createContext({ device });
  device.pushErrorScope('validation');
  device.createBuffer({ label: 'theirs', size: 4, usage: 0 }).destroy();
  const names = ['distances', 'spanningTree', 'forel', 'dbscan', 'silhouette', 'predict', 'kmeans'];
  const outcomes = new Map(names.map((name) => [name, new Set()]));
  for (let call = 0; call < calls; call += 10) {
    const batch = Array.from({ length: 10 }, async (_, i) => {
      const name = names[(call + i) % names.length];
      const controller = new AbortController();
      const onProgress = (fraction) => i === 0 && fraction > 0 && controller.abort('stop');
      const outcome = await attempt(name, { context: borrowed, signal: controller.signal, onProgress });
      if (outcome !== 'stop') outcomes.get(name).add(outcome);
    });
    await Promise.all(batch);
  }
  borrowed.destroy();
  const theirs = /theirs/.test((await device.popErrorScope())?.message);
  const noScopeLeft = await device.popErrorScope().then(
    () => false,
    () => true,
  );
  const steady = [...outcomes.values()].every((seen) => seen.size === 1 && [...seen][0].startsWith('{'));
  const usable = (await attempt('spanningTree', { context })).startsWith('{');
  return { leaked: leaked(), uncaptured: spy().uncaptured, theirs, noScopeLeft, steady, usable };
}
