import { describe, expect, test } from 'vitest';
import * as reference from '../../src/reference/index.ts';
import { BACKENDS, expectClose, expectRefused } from '../support/backends.ts';
import { ALL_CASES, line, table, uniform } from '../support/data.ts';

describe.each(BACKENDS)('distances on %s', (_, call) => {
  async function expectMatrix(points, options) {
    const { data, rows, columns } = await call('distances', points, options);
    const expected = reference.distances(points, options);
    expect([rows, columns]).toEqual([expected.rows, expected.columns]);
    expectClose(data, expected.data, 1e-5);
    return data;
  }

  test.each(ALL_CASES)('match the reference, and are symmetric, on %s', async (_, points, metric) => {
    const data = await expectMatrix(points, { metric });
    const n = points.length;
    expect(data.every((value, at) => value === data[(at % n) * n + Math.floor(at / n)])).toBe(true);
  });

  test.each([46_342, 65_537, 92_683])('reach the last of %i rows or columns', async (n) => {
    await expectMatrix(uniform(n, 2), { to: uniform(3, 2, 2) });
    await expectMatrix(uniform(3, 2, 2), { to: uniform(n, 2) });
  });

  test('span several blocks each way', () => expectMatrix(uniform(270, 1), { to: uniform(16_500, 1, 2) }));

  test('keep their digits over 20,000 equal terms', () =>
    expectMatrix(
      table(3, 20_000, (i) => 0.1 * i),
      {},
    ));

  test('see 1e-4 in one of 384 coordinates', async () => {
    const points = table(2, 384, (i, c) => 0.05 + (i && !c ? 1e-4 : 0));
    expectClose((await call('distances', points, {})).data, [0, 1e-4, 1e-4, 0], 1e-5);
  });

  test('are exactly 0 from a row to itself under cosine', async () => {
    const row = [[0.1, 0.2, 0.3]];
    expect([...(await call('distances', row, { to: row, metric: 'cosine' })).data]).toEqual([0]);
  });

  test('cross the date line, and reach the antipode', async () => {
    const to = [-179.9, -0.1, -0.1001].map((longitude) => [0, longitude]);
    const data = await expectMatrix([[0, 179.9]], { to, metric: 'haversine' });
    expectClose(data[0], 22_239, 1e-5);
  });

  test('are refused when float32 or memory cannot hold them', async () => {
    await expectRefused(call('distances', line(0, 1e39), {}), /does not fit in float32/);
    await expectRefused(call('distances', line(0, 1e-50), {}), /does not fit in float32/);
    await expectRefused(call('distances', uniform(30_000, 1), {}), /limit of 500000000/, 'too-large');
  });
});
