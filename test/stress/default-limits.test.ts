import { expect, test } from 'vitest';
import { expectClose } from '../support/backends.ts';
import { inPage, inPageModule } from '../support/browser.ts';
import { clusterEnds } from '../support/centers.ts';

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

test.each(SIZES)(
  'the last of %i rows of %i is clustered within default device limits',
  async (rows, dimensions) => {
    const found = await inPage(clusterEnds, 'kmeans', rows, dimensions, { k: 2, restarts: 1 });
    expect(found).toMatchObject({ last: 0, sizes: [2, rows - 2], center: 1001, inertia: 2 });
  },
);

test.each(SIZES)(
  'the last of %i rows of %i finds its sphere within default device limits',
  async (rows, dimensions) => {
    const found = await inPage(clusterEnds, 'forel', rows, dimensions, { radius: 5 });
    expect(found).toMatchObject({ last: 0, sizes: [2, rows - 2], center: 1001 });
  },
);

test.each(SIZES)('sums of lengths are right to the last of %i rows of %i', async (rows, dimensions) => {
  const { errors, pairs } = await inPageModule('sum-ends.ts', 'sumEnds', rows, dimensions);
  expectClose(errors, [0], 0, 1e-5);
  expect(pairs).toBe(3 * rows);
});
