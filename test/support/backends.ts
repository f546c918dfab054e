import { expect, inject } from 'vitest';
import * as forel from '../../src/index.ts';
import { onGpu } from './browser.ts';
import { ROUTINE } from './data.ts';

const functions = { ...forel };
const context = await forel.createContext({ backend: 'cpu' });

/** Calls a public function on the CPU backend; the last argument is its options. */
export function onCpu(name, ...args) {
  return functions[name](...args.slice(0, -1), { ...args.at(-1), context });
}

export const BACKENDS = [
  ['cpu', onCpu],
  ['webgpu', onGpu],
];

/** Runs on both backends, expects the very same result but for the `loose` fields, and returns the CPU's. */
export async function onBoth(name, args, loose = []) {
  const [gpu, cpu] = await Promise.all([onGpu(name, ...args), onCpu(name, ...args)]);
  expect([gpu.backend, cpu.backend]).toEqual(['webgpu', 'cpu']);
  for (const field of Object.keys(cpu)) {
    if (loose.includes(field)) expectClose(gpu[field], cpu[field], 1e-5);
    else if (field !== 'backend') expect(gpu[field], field).toEqual(cpu[field]);
  }
  return cpu;
}

/** A software adapter is slow, so it gets the inputs named in `ROUTINE` only under `npm run test:engines`. */
export function triesGpu(input) {
  return !ROUTINE.includes(input) || Boolean(inject('engine'));
}

/** `onBoth`, or for a routine input the same call on the CPU alone. */
export function onBothUnlessRoutine(input) {
  return triesGpu(input) ? onBoth : (name, args) => onCpu(name, ...args);
}

/** Numbers, or arrays of them, agree to a relative error, beyond an `absolute` allowance. */
export function expectClose(actual, expected, relative = 1e-9, absolute = 0) {
  const [got, want] = [actual, expected].map((value) => (typeof value === 'number' ? [value] : value));
  expect(got.length).toBe(want.length);
  const wrong = Array.from(want).findIndex(
    (value, i) => got[i] !== value && !(Math.abs(got[i] - value) <= relative * Math.abs(value) + absolute),
  );
  expect(wrong, `${got[wrong]} should be ${want[wrong]}`).toBe(-1);
}

export async function expectRefused(call, message, code = 'invalid-input') {
  await expect(call).rejects.toMatchObject({
    name: 'ForelError',
    code,
    message: expect.stringMatching(message),
  });
}
