import { expect, test } from 'vitest';
import { Chooser } from '../../src/backend/choice.ts';
import { CANDIDATES, costOf, PASS, ROUNDS } from '../../src/backend/costs.ts';
import { Hardware } from '../../src/backend/webgpu/hardware.ts';

/** Coordinate pairs a millisecond. */
const CPU = 1e8;
const FAST = { rate: 30 * CPU, wait: 1, compile: 50 };
const DEVICES = { fast: FAST, slow: { ...FAST, rate: CPU / 2 }, distant: { ...FAST, wait: 100 } };

/** Gives the backend of each job in turn, from the milliseconds that it would take the CPU. */
function choosing(speed) {
  const chooser = Object.assign(new Chooser(1, 100), { cpu: CPU });
  const choose = async (profile, milliseconds) => {
    const cost = costOf(profile, milliseconds * CPU);
    if (!(await chooser.considers(cost))) return 'untimed';
    chooser.speed = speed;
    return chooser.prefersGpu(cost) ? 'gpu' : 'cpu';
  };
  return choose;
}

test.each([
  ['fast', 50, 'untimed', PASS],
  ['fast', 120, 'cpu', PASS],
  ['fast', 300, 'gpu', PASS],
  ['fast', 300, 'cpu', CANDIDATES],
  ['fast', 5000, 'gpu', CANDIDATES],
  ['slow', 60_000, 'cpu', PASS],
  ['distant', 5000, 'gpu', PASS],
  ['distant', 5000, 'cpu', ROUNDS],
  ['distant', 60_000, 'gpu', ROUNDS],
])('with a %s device, a first job of %i ms goes to: %s', async (device, milliseconds, wanted, profile) => {
  expect(await choosing(DEVICES[device])(profile, milliseconds)).toBe(wanted);
});

test('small jobs reach the GPU once they could have repaid its timing and compiling', async () => {
  const choose = choosing(FAST);
  const choices = [];
  for (let job = 0; job < 7; job++) choices.push(await choose(PASS, 60));
  expect(choices).toEqual(['untimed', 'cpu', 'cpu', 'gpu', 'gpu', 'gpu', 'gpu']);
  expect(await choose(PASS, 3)).toBe('cpu');
  expect(await choose(ROUNDS, 200)).toBe('cpu');
});

const pretended = (latency) =>
  Object.assign(new Hardware({ limits: {}, lost: new Promise(() => {}) }, false), { latency });

/** How long each of 8 full submits keeps a chip of this rate busy. */
function submits(hardware, rate, sure = true) {
  return Array.from({ length: 8 }, () => {
    const busy = hardware.budget / rate;
    hardware.timed(hardware.budget, busy + hardware.latency, sure);
    return busy;
  });
}

test.each([
  ['weak', 5e5, 1],
  ['fast', 1e9, 1],
  ['distant', 1e8, 100],
])('on a %s chip the first submit is far from a reset, and later ones take 50 ms', (_, rate, latency) => {
  const times = submits(pretended(latency), rate);
  expect(times[0]).toBeLessThan(600);
  expect(Math.max(...times.slice(1))).toBeLessThan(51);
  expect(times.at(-1)).toBeCloseTo(50);
});

test('the budget follows a chip that slows down and recovers', () => {
  const hardware = pretended(1);
  for (const rate of [1e9, 1e6, 1e9]) expect(submits(hardware, rate).at(-1)).toBeCloseTo(50);
});

test('steps that may end early lower the budget, but raise it only to what sure ones have shown', () => {
  const hardware = pretended(1);
  expect(submits(hardware, 1e6, false).at(-1)).toBeCloseTo(50);
  submits(hardware, 1e7);
  submits(hardware, 1e12, false);
  expect(hardware.budget).toBeCloseTo(50 * 1e7, -1);
});

test('a slow submit that was small, or compiled a kernel, leaves the budget alone', () => {
  const hardware = pretended(1);
  const { budget } = hardware;
  hardware.timed(1000, 500);
  hardware.timed(budget, 500, true, true);
  expect(hardware.budget).toBe(budget);
});
