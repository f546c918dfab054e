import { describe, expect, test } from 'vitest';
import { nearestNeighbors } from '../../src/index.ts';
import * as reference from '../../src/reference/index.ts';
import { expectClose, expectRefused, onBoth, onBothUnlessRoutine } from '../support/backends.ts';
import { ALL_CASES, line, TIED_CASES } from '../support/data.ts';

describe('nearestNeighbors gives the reference’s', () => {
  async function expectSame(points, options, run = onBoth) {
    const { indices, lengths } = await run('nearestNeighbors', [points, options]);
    const expected = reference.nearestNeighbors(points, options);
    expectClose(lengths, expected.lengths, 1e-9, 1e-15);
    expect(indices).toEqual(expected.indices);
  }

  test.each(ALL_CASES)('on %s', (input, points, metric) =>
    expectSame(points, { count: 7, metric }, onBothUnlessRoutine(input)),
  );

  test.each(TIED_CASES)('among other points on %s', (input, points) =>
    expectSame(points.slice(0, 30), { count: 9, to: points.slice(10) }, onBothUnlessRoutine(input)),
  );
});

test('a row is not its own neighbour, but its copy is, and the lower row wins a tie', async () => {
  const { indices, lengths, count } = await nearestNeighbors(line(5, 0, 5, 10));
  expect([count, ...indices]).toEqual([3, 2, 1, 3, 0, 2, 3, 0, 1, 3, 0, 2, 1]);
  expect([...lengths.subarray(0, 3)]).toEqual([0, 5, 5]);
});

test('more neighbours than there are is refused', async () => {
  await expectRefused(nearestNeighbors(line(1, 2), { count: 2 }), /other rows, 1, not 2/);
  await expectRefused(nearestNeighbors(line(1, 2), { count: 2, to: line(3) }), /rows of to, 1/);
  await expectRefused(nearestNeighbors(line(1)), /other rows, 0/);
});
