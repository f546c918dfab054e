import { expect, test } from 'vitest';
import { inPageModule } from '../support/browser.ts';

const inPage = (name, ...args) => inPageModule('failing.ts', name, ...args);

test.each(['buffer', 'shader', 'pipeline', 'binding', 'upload', 'dispatch', 'wait', 'mapping', 'loss'])(
  'under "auto", after any failed %s the CPU answers and says so, and the device is left alone',
  async (fault) => {
    expect(await inPage('atEachStep', fault)).toEqual([
      { backend: 'cpu', same: true, told: true, laterBuffers: 0 },
    ]);
  },
);

test('every method can begin again on the CPU after its last read-back', async () => {
  const { wrong, failed } = await inPage('atLastStep');
  expect(wrong).toEqual([]);
  expect(failed).toBeGreaterThan(20);
});

test('a failure is told from the timing and from a choice of k too, and "webgpu" rejects', async () => {
  const told = expect.stringContaining('refused');
  expect(await inPage('elsewhere')).toEqual([told, told, 'internal']);
});

test('a callback’s error, an abort and invalid input are no failures of the device', async () => {
  expect(await inPage('ownErrors')).toEqual(['device-lost', 'stop', 'invalid-input', 'webgpu']);
});
