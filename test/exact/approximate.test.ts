import { expect, test } from 'vitest';
import { perform } from '../../src/backend/call.ts';
import { approximateNearest } from '../../src/exact/approximate/nearest.ts';
import { RowIndex } from '../../src/exact/row-index.ts';
import { nearestRows } from '../../src/exact/settle/nearest-rows.ts';
import { createContext, nearestNeighbors } from '../../src/index.ts';
import { onGpu } from '../support/browser.ts';
import { blobs, mapCells, uniform } from '../support/data.ts';

const flat = (rows) => ({ data: Float64Array.from(rows.flat()), dimensions: rows[0].length });

async function search(points, options, threads = 1) {
  const context = await createContext({ backend: 'cpu', threads });
  const lists = await nearestNeighbors(points, { ...options, context });
  context.destroy();
  return { ...lists, pairs: context.work.pairs };
}

/** The share of the true neighbours that are found. Each of them must have its exact length. */
function recallOf(found, exact) {
  const { count } = exact;
  const hits = found.indices.filter((other, at) => {
    const start = at - (at % count);
    const slot = exact.indices.subarray(start, start + count).indexOf(other);
    if (slot >= 0 && found.lengths[at] !== exact.lengths[start + slot])
      throw new Error(`wrong length at ${at}`);
    return slot >= 0;
  });
  return hits.length / found.indices.length;
}

test('finds 95% of the neighbours, and works harder where groups overlap', async () => {
  const pairs = [];
  for (const spread of [3, 0.85]) {
    const points = flat(blobs(8400, 25, 120, spread));
    const [found, exact] = [await search(points, { approximate: true }), await search(points, {})];
    expect(recallOf(found, exact)).toBeGreaterThan(0.95);
    expect(found.pairs).toBeLessThan(0.7 * exact.pairs);
    pairs.push(found.pairs);
  }
  expect(pairs[1]).toBeGreaterThan(1.3 * pairs[0]);
});

test('gives the same lists on both backends and with any threads, beside repeats and a far row', async () => {
  const rows = blobs(8300, 27, 100, 1.2);
  const points = flat([...rows, ...rows.slice(0, 50), rows[0].map(() => 1e9)]);
  const options = { approximate: true, count: 10, seed: 3 };
  const found = await search(points, options);
  expect(found.pairs).toBeLessThan(8300 ** 2 / 4);
  expect([found.indices[0], found.lengths[0]]).toEqual([8300, 0]);
  const context = await createContext({ backend: 'cpu', threads: 3 });
  // Workers start only once the calling thread has had enough to do.
  await nearestNeighbors(flat(uniform(3000, 480)), { context });
  for (const other of [
    await nearestNeighbors(points, { ...options, context }),
    await onGpu('nearestNeighbors', points, options),
  ])
    expect(other.indices.findIndex((row, at) => row !== found.indices[at])).toBe(-1);
  context.destroy();
});

test.each([
  ['has no cells worth probing', uniform(8200, 40)],
  ['is too tight for the grid', mapCells(blobs(8200, 24, 40, 1e5), (x) => x + 1)],
])('searches exactly where the data %s', async (_, rows) => {
  const points = flat(rows);
  expect(
    recallOf(await search(points, { approximate: true, count: 4 }), await search(points, { count: 4 })),
  ).toBe(1);
});

test('finds nearly every query’s nearest among a sample of wide rows', async () => {
  const space = RowIndex.of(flat(blobs(24_000, 128, 60, 1)), undefined).space;
  const [targets, queries] = [0, 1].map((odd) =>
    Int32Array.from({ length: 12_000 }, (_, at) => 120 * Math.floor(at / 60) + (at % 60) + 60 * odd),
  );
  const { found, exact } = await perform({}, 0, async (call) => ({
    found: await approximateNearest(space, targets, queries, call),
    exact: await nearestRows(space.pick(targets), space.pick(queries.subarray(0, 500)), call),
  }));
  expect(exact.filter((place, at) => found[at] === place).length).toBeGreaterThan(475);
});
