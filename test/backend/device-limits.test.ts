import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Hardware } from '../../src/backend/webgpu/hardware.ts';
import { inPage, inPageModule } from '../support/browser.ts';

// Points are made in the page, on a device with default limits: 128 MiB a binding, 65,535 workgroups an axis.
const SIZES = [
  [87_382, 384],
  [4_194_241, 1],
];

test.each(SIZES)('distances are right to the last of %i rows of %i', async (rows, dimensions) => {
  const worst = await inPage(
    async (forel, rows, dimensions) => {
      const context = await forel.createContext({ device: forel.device });
      const data = new Float32Array(rows * dimensions);
      for (let i = 0; i < rows; i++) data[(i + 1) * dimensions - 1] = i + 1;
      const to = [new Float32Array(dimensions)];
      const matrix = await forel.distances({ data, dimensions }, { to, context });
      return matrix.data.reduce((most, value, i) => Math.max(most, Math.abs(value / (i + 1) - 1)), 0);
    },
    rows,
    dimensions,
  );
  expect(worst).toBeLessThan(1e-5);
});

test.each(SIZES)('a search finds the first and last of %i rows of %i', async (rows, dimensions) => {
  const found = await inPageModule('search-ends.ts', 'searchEnds', rows, dimensions);
  expect(found).toEqual([1, rows - 2]);
});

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
