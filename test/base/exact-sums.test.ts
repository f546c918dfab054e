import { expect, test } from 'vitest';
import { addTerms, summandsOf } from '../../src/base/exact-sums.ts';
import { atOnce } from '../../src/base/progress.ts';
import { Means } from '../../src/methods/kmeans/means.ts';
import { readSpace } from '../../src/space/space.ts';
import { onBoth } from '../support/backends.ts';
import { createRandom, line } from '../support/data.ts';

/** A float64 as a whole number of 2⁻¹⁰⁷⁴. */
function exact(value) {
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(value)).buffer);
  const [exponent, fraction] = [bits >> 52n, bits & (2n ** 52n - 1n)];
  const magnitude = exponent === 0n ? fraction : (fraction + 2n ** 52n) << (exponent - 1n);
  return value < 0 ? -magnitude : magnitude;
}

const total = (values) => values.reduce((sum, value) => sum + value, 0n);
const abs = (value) => (value < 0n ? -value : value);

/** Values of both signs with full mantissas, and binary exponents in this range. */
function scattered(count, lowest, highest, seed = 1) {
  const random = createRandom(seed);
  return Array.from({ length: count }, () => {
    const mantissa = (random() < 0.5 ? -1 : 1) * (1 + random() + random() * 2 ** -32);
    return mantissa * 2 ** Math.floor(lowest + (highest - lowest) * random());
  });
}

/** No float64 is nearer to Σ w·x / Σ w than `mean`. */
function expectRoundedMean(mean, values, weights = values.map(() => 1)) {
  const sum = total(values.map((value, i) => exact(value) * exact(weights[i])));
  const mass = total(weights.map(exact));
  const [bits] = new BigInt64Array(Float64Array.of(mean).buffer);
  const neighbours = new Float64Array(BigInt64Array.of(bits - 1n, bits + 1n).buffer);
  const error = (value) => abs(exact(value) * mass - sum);
  for (const other of neighbours) expect(error(mean) <= error(other), `${mean} or ${other}`).toBe(true);
}

test.each([
  ['one binade', scattered(600, 0, 1)],
  ['every shift of a digit', scattered(600, -40, 40)],
  ['the whole range', [...scattered(597, -1074, 1023), Number.MAX_VALUE, Number.MIN_VALUE, 0]],
  ['subnormal values', scattered(600, -1074, -1020)],
  ['zeros', new Array(600).fill(0)],
])('digits add up exactly over %s, and come out again', (_, values) => {
  const summands = summandsOf(Float64Array.from(values), 3);
  const { places, lowest } = summands;
  const sums = new Float64Array(2 * 3 * places);
  for (let row = 0; row < 200; row++) addTerms(summands, row, sums, row % 2, 1);
  for (let slot = 0; slot < 6; slot++) {
    const digits = Array.from(sums.subarray(slot * places, (slot + 1) * places), BigInt);
    const sum = total(digits.map((digit, place) => digit << BigInt(lowest - 1 + 28 * place)));
    expect(sum).toBe(total(values.filter((_, at) => at % 6 === slot).map(exact)));
  }
  for (let row = 199; row >= 0; row--) addTerms(summands, row, sums, row % 2, -1);
  expect(sums.every((digit) => digit === 0)).toBe(true);
});

const COLUMNS = [
  ['ordinary values', scattered(500, -3, 3)],
  ['a large offset', scattered(500, -3, 3).map((x) => x + 1.7e9)],
  ['a wide range', scattered(500, -300, 300)],
  ['values that cancel', [1e100, ...scattered(500, -3, 3), -1e100]],
];

test.each(COLUMNS)('the mean of %s is correctly rounded on both backends', async (_, values) => {
  const options = { k: 1, restarts: 1 };
  expectRoundedMean((await onBoth('kmeans', [line(...values), options])).centers[0], values);
  const weights = scattered(values.length, -8, 8, 2).map(Math.abs);
  const weighted = await onBoth('kmeans', [line(...values), { ...options, weights }]);
  expectRoundedMean(weighted.centers[0], values, weights);
});

test('a mean is right where the sum would overflow', () => {
  const values = scattered(300, 1020, 1023).map(Math.abs);
  const means = new Means(readSpace(line(...values), undefined));
  expectRoundedMean(means.mean(atOnce(means.totalsOf(new Int32Array(300), 1)), 0)[0], values);
});
