import { expect, test } from 'vitest';
import { engineOf } from '../../src/backend/context.ts';
import { createContext, spanningTree } from '../../src/index.ts';
import { expectRefused } from '../support/backends.ts';
import { inPage, inPageModule } from '../support/browser.ts';
import { blobs, line } from '../support/data.ts';

test('without WebGPU, "webgpu" is refused and "auto" runs on the CPU', async () => {
  const gpu = { requestAdapter: async () => null };
  await expectRefused(createContext({ backend: 'webgpu', gpu }), /no adapter/, 'unavailable');
  const context = await createContext({ backend: 'auto', gpu });
  expect(context.adapter).toBeUndefined();
  expect((await spanningTree(blobs(3000, 20, 3), { context })).backend).toBe('cpu');
});

test('requireHardware refuses exactly the software adapters', async () => {
  const { adapter, outcome } = await inPage(async (forel) => ({
    adapter: (await forel.createContext({ backend: 'webgpu' })).adapter,
    outcome: await forel.createContext({ backend: 'webgpu', requireHardware: true }).then(
      () => 'accepted',
      (error) => error.code,
    ),
  }));
  expect(adapter.name).not.toBe('');
  expect(outcome).toBe(adapter.software ? 'unavailable' : 'accepted');
});

test('an older adapter that calls itself a fallback is software', async () => {
  const device = { limits: {}, lost: new Promise(() => {}), destroy() {} };
  const adapter = {
    limits: {},
    info: { vendor: 'old' },
    isFallbackAdapter: true,
    requestDevice: async () => device,
  };
  const context = await createContext({ gpu: { requestAdapter: async () => adapter } });
  expect(context.adapter).toEqual({ name: 'old', software: true });
});

test('"auto" goes by the speeds that it measured', async () => {
  const { measured, slow, fast, distant, small } = await inPageModule('as-hardware.ts', 'choices');
  expect(measured.rate).toBeGreaterThan(0);
  expect(measured.compile).toBeGreaterThanOrEqual(0);
  expect(measured.wait).toBeGreaterThan(0);
  expect({ slow, fast, distant, small }).toEqual({
    slow: 'cpu',
    fast: 'webgpu',
    distant: 'cpu',
    small: 'cpu',
  });
});

test('under "auto", a job too large for the device runs on the CPU', async () => {
  expect(await inPageModule('as-hardware.ts', 'tooLarge')).toEqual({
    auto: 'cpu',
    same: true,
    webgpu: 'too-large',
  });
});

test('the application’s device outlives the context, and its loss is an error', async () => {
  const outcomes = await inPage(
    async (forel, points) => {
      const device = await (await navigator.gpu.requestAdapter()).requestDevice();
      (await forel.createContext({ device })).destroy();
      const context = await forel.createContext({ device });
      const { backend } = await forel.spanningTree(points, { context });
      device.destroy();
      return [backend, await forel.spanningTree(points, { context }).catch((error) => error.code)];
    },
    line(1, 2, 4),
  );
  expect(outcomes).toEqual(['webgpu', 'device-lost']);
});

test('a context names no adapter once its GPU is gone for good', async () => {
  const device = { limits: {}, lost: Promise.resolve(), destroy() {} };
  const adapters = [{ limits: {}, info: { vendor: 'brief' }, requestDevice: async () => device }];
  const gpu = { requestAdapter: async () => adapters.pop() ?? null };
  const context = await createContext({ backend: 'auto', gpu });
  expect(context.adapter).toEqual({ name: 'brief', software: false });
  // So slow a CPU makes any job worth a look at the GPU.
  engineOf(context).chooser.cpu = 1;
  expect((await spanningTree(blobs(1000, 500, 3), { context })).backend).toBe('cpu');
  expect(context.adapter).toBeUndefined();
});

test.each(['cpu', 'webgpu'])('on %s progress rises to 1, and an abort gives its reason', async (backend) => {
  const { fractions, reason } = await inPage(
    async (forel, backend, points) => {
      const context = await forel.createContext({ backend });
      const controller = new AbortController();
      const onProgress = (fraction) => fraction > 0 && controller.abort('enough');
      const reason = await forel
        .spanningTree(points, { context, signal: controller.signal, onProgress })
        .catch((error) => error);
      const fractions = [];
      await forel.spanningTree(points, { context, onProgress: (fraction) => fractions.push(fraction) });
      return { fractions, reason };
    },
    backend,
    blobs(600, 12, 5),
  );
  expect(reason).toBe('enough');
  expect(fractions.length).toBeGreaterThan(2);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.at(-1)).toBe(1);
});

test('a result survives structuredClone', async () => {
  const tree = await spanningTree(line(1, 2, 4));
  expect(structuredClone(tree)).toEqual(tree);
});
