import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Hardware } from '../../src/backend/webgpu/hardware.ts';
import { inPageModule } from '../support/browser.ts';

test('times that are too good to be true lengthen a submit by little', () => {
  const hardware = new Hardware({ limits: {}, lost: new Promise(() => {}) }, false);
  const least = hardware.budget;
  const growth = [0, 0, 0, 0, 0, 400].map((milliseconds) => {
    hardware.timed(hardware.budget, milliseconds);
    return hardware.budget / least;
  });
  expect(growth).toEqual([4, 16, 64, 256, 256, 32]);
});

test('with the settings for hardware, every kernel runs and gives the CPU’s answer', async () => {
  const { wrong, ran } = await inPageModule('as-hardware.ts', 'disagreements');
  expect(wrong).toEqual([]);
  const shaders = readdirSync('shaders').filter((file) => file.endsWith('.wgsl'));
  expect(shaders.filter((file) => !ran.includes(file.replace('.wgsl', '')))).toEqual([]);
}, 300_000);

test('on hardware, wide rows get few of FOREL’s moves to a submit', async () => {
  expect(await inPageModule('as-hardware.ts', 'movesInSubmit', 8192)).toEqual({ moves: 4, agrees: true });
});
