/** The size and shape of a column's values. Gaps are left out of each measure. */

export interface Spread {
  mean: number;
  /** The standard deviation: exactly 0 for a constant column, and only for one. */
  deviation: number;
}

/**
 * The coefficient of variation and the skewness above which a tail is heavy. An exponential distribution has 1 and 2,
 * and a log-normal that spans three powers of ten has about 1.7 and 10.
 */
const HEAVY_TAIL = { variation: 1.25, skewness: 2.5 };
const LEAST_AMOUNTS = 20;

export function withoutGaps(values: Float64Array): Float64Array {
  return values.includes(NaN) ? values.filter((value) => !Number.isNaN(value)) : values;
}

function rangeOf(values: Float64Array): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (let at = 0; at < values.length; at++) {
    if (values[at] < low) low = values[at];
    if (values[at] > high) high = values[at];
  }
  return [low, high];
}

/** The mean and standard deviation. The mean of no values is NaN. */
export function measureSpread(column: Float64Array): Spread {
  const values = withoutGaps(column);
  const [low, high] = rangeOf(values);
  if (!(low < high)) return { mean: values[0] ?? NaN, deviation: 0 };
  // Work within -1 to 1, where squares neither overflow nor vanish.
  const middle = low / 2 + high / 2;
  const reach = Math.max(high - middle, middle - low);
  let [sum, squares] = [0, 0];
  for (let at = 0; at < values.length; at++) sum += (values[at] - middle) / reach;
  const mean = sum / values.length;
  for (let at = 0; at < values.length; at++) squares += ((values[at] - middle) / reach - mean) ** 2;
  return { mean: middle + mean * reach, deviation: Math.sqrt(squares / values.length) * reach };
}

/**
 * Whether the value looks like the residue of subtracting nearly equal numbers: zero, or tiny with few significant
 * bits.
 */
function isResidue(value: number): boolean {
  const size = Math.abs(value);
  return !size || (size < 1e-9 && Number.isInteger(size / 2 ** (Math.floor(Math.log2(size)) - 8)));
}

/** Whether the values differ only by the rounding of float64, or of float32 in a few steps. */
export function isRoundingNoise(values: Float64Array): boolean {
  const [low, high] = rangeOf(values);
  const [range, size] = [high - low, Math.max(-low, high)];
  if (range >= 1e-3) return false;
  return (
    range <= 1e-13 * size || (range <= 5e-7 * size && new Set(values).size <= 8) || values.every(isResidue)
  );
}

export function isFlag(values: Float64Array): boolean {
  return values.every((value) => !value || value === 1);
}

/**
 * For positive amounts with a very heavy tail, their 5th percentile, below which the log transform flattens out.
 * Otherwise undefined.
 */
export function smallAmount(values: Float64Array): number | undefined {
  const amounts = values.filter((value) => value > 0);
  const refunds = values.reduce((count, value) => count + Number(value < 0), 0);
  if (amounts.length < LEAST_AMOUNTS || refunds > amounts.length / 20) return undefined;
  const { mean, deviation } = measureSpread(amounts);
  if (deviation <= HEAVY_TAIL.variation * mean) return undefined;
  const skewness =
    amounts.reduce((sum, value) => sum + ((value - mean) / deviation) ** 3, 0) / amounts.length;
  return skewness > HEAVY_TAIL.skewness ? amounts.sort()[Math.floor(amounts.length / 20)] : undefined;
}
