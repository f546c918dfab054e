import { numberByFirstRow } from '../../src/base/labels.ts';
import { shuffle } from '../../src/base/random.ts';
import { createRandom, gaussian, table } from './data.ts';

/** `each` rows around every centre, sorted by it or shuffled, and their labels numbered by first row. */
export function planted(centers, each, { seed = 1, unit = 1, shuffled = false } = {}) {
  const random = createRandom(seed);
  const owners = Int32Array.from({ length: centers.length * each }, (_, row) => row / each);
  if (shuffled) shuffle(owners, random);
  const points = table(
    owners.length,
    centers[0].length,
    (row, c) => unit * (centers[owners[row]][c] + gaussian(random)),
  );
  return { points, labels: numberByFirstRow(owners).labels };
}

/** Four blobs at two far-apart units, sorted and shuffled, for each seed. */
export function* fourBlobs(seeds) {
  const centers = [
    [0, 0],
    [14, 1],
    [-2, 15],
    [20, 18],
  ];
  for (let seed = 0; seed < seeds; seed++) {
    for (const unit of [1e-6, 1e5]) {
      for (const shuffled of [false, true]) yield { seed, ...planted(centers, 30, { seed, unit, shuffled }) };
    }
  }
}

/** 25 tight blobs on a 5 x 5 grid. */
export const GRID = planted(
  table(25, 2, (i, c) => 30 * (c ? i % 5 : Math.floor(i / 5))),
  8,
);

/** Parallel clusters, 30 times as long as wide and 10 widths apart, at a slant to the axes. */
export function slanted(count, each, seed) {
  const { points, labels } = planted(
    table(count, 2, (i, c) => c * 10 * i),
    each,
    { seed, shuffled: true },
  );
  return {
    points: points.map(([along, across]) => [24 * along - 0.6 * across, 18 * along + 0.8 * across]),
    labels,
  };
}
