import { readFileSync } from 'node:fs';
import { numberByFirstRow } from '../../src/base/labels.ts';
import * as reference from '../../src/reference/index.ts';

const fixture = JSON.parse(readFileSync(new URL('../fixtures/density.json', import.meta.url), 'utf8'));

/** A title, the points and scikit-learn's answer for each case of a method. */
export function scikitCases(method) {
  return fixture[method].map((entry, i) => [`${entry.set}, case ${i}`, fixture.sets[entry.set], entry]);
}

export const renumbered = (labels) => numberByFirstRow(Int32Array.from(labels), 2 ** 16).labels;

/** A radius a little over this share of the tree's edges, and so no pair's exact length. */
export function radiusFor(points, metric, share) {
  const { lengths } = reference.spanningTree(points, { metric });
  return 1.0001 * lengths[Math.floor(share * lengths.length)];
}

/** Ten of (0,0), ten of (5,5) and one (100,100). */
export const TWO_HEAPS = [...Array(10).fill([0, 0]), ...Array(10).fill([5, 5]), [100, 100]];
export const TWO_HEAPS_LABELS = [...Array(10).fill(0), ...Array(10).fill(1), -1];
