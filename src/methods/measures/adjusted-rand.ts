import { invalid, show } from '../../base/errors.ts';
import { isList } from '../../space/points.ts';

/** The rows of each distinct label. */
function classesOf(name: string, labels: ArrayLike<unknown>): number[][] {
  if (!isList(labels)) throw invalid(`${name} must be an array of labels, not ${show(labels)}`);
  const classes = new Map<unknown, number[]>();
  for (let row = 0; row < labels.length; row++) {
    const label = labels[row];
    if (label === undefined || Number.isNaN(label)) {
      throw invalid(`${name} row ${row} is ${show(label)}, not a label`);
    }
    const rows = classes.get(label);
    if (rows) rows.push(row);
    else classes.set(label, [row]);
  }
  return [...classes.values()];
}

const pairsOf = (count: number): bigint => (BigInt(count) * BigInt(count - 1)) / 2n;
const pairsWithin = (classes: number[][]): bigint =>
  classes.reduce((sum, rows) => sum + pairsOf(rows.length), 0n);

/** Pairs of rows that share a class in both, counted without a full contingency table. */
function pairsInBoth(a: number[][], b: number[][], size: number): bigint {
  const classOf = new Int32Array(size);
  for (const [number, rows] of b.entries()) for (const row of rows) classOf[row] = number;
  const met = new Int32Array(b.length);
  let pairs = 0n;
  for (const rows of a) {
    for (const row of rows) met[classOf[row]]++;
    for (const row of rows) {
      if (met[classOf[row]] > 1) pairs += pairsOf(met[classOf[row]]);
      met[classOf[row]] = 0;
    }
  }
  return pairs;
}

/**
 * Hubert and Arabie's adjusted Rand index, (T - AB/N) / ((A + B)/2 - AB/N). Of the N pairs of rows, A share a label
 * in `a`, B in `b`, and T in both. Equal partitions give 1, and unrelated ones about 0. Labels are any values,
 * and -1 is one like the others. The counts are exact integers, so only the last division rounds.
 */
export function adjustedRand(a: ArrayLike<unknown>, b: ArrayLike<unknown>): number {
  const [first, second] = [classesOf('a', a), classesOf('b', b)];
  if (a.length !== b.length) throw invalid(`a has ${a.length} labels, but b has ${b.length}`);
  if (a.length === 0) throw invalid('a and b have no labels');
  const [inA, inB, all] = [pairsWithin(first), pairsWithin(second), pairsOf(a.length)];
  const most = (inA + inB) * all - 2n * inA * inB;
  if (most === 0n) return 1;
  return Number(2n * (pairsInBoth(first, second, a.length) * all - inA * inB)) / Number(most);
}
