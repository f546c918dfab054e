// Logarithms and exponentials that give the same bits in every engine, so that ties break alike in Node and in a
// browser.

const bits = new DataView(new ArrayBuffer(8));

/** ln x, for x from 0 to Infinity, by the series of 2·atanh((m - 1)/(m + 1)) on its mantissa. */
export function log(x: number): number {
  if (x === 0 || x === Infinity) return Math.log(x);
  if (x < 1e-300) return log(x * 2 ** 100) - 100 * Math.LN2;
  bits.setFloat64(0, x);
  // Biased so that the mantissa falls between about sqrt(1/2) and sqrt(2).
  const exponent = (bits.getInt32(0) - 0x3fe6a09e) >> 20;
  bits.setInt32(0, bits.getInt32(0) - (exponent << 20));
  return exponent * Math.LN2 + logNearOne(bits.getFloat64(0) - 1);
}

function logNearOne(excess: number): number {
  const t = excess / (2 + excess);
  let sum = 0;
  for (let n = 21; n > 0; n -= 2) sum = 1 / n + t * t * sum;
  return 2 * t * sum;
}

export function log1p(x: number): number {
  return Math.abs(x) < 0.25 ? logNearOne(x) : log(1 + x);
}

function expm1NearZero(x: number): number {
  let sum = 1;
  for (let n = 14; n > 1; n--) sum = 1 + sum * (x / n);
  return x * sum;
}

export function exp(x: number): number {
  if (Math.abs(x) > 700) return Math.abs(x) > 1400 ? Math.exp(x) : exp(x / 2) ** 2;
  const doublings = Math.round(x / Math.LN2);
  bits.setInt32(0, (1023 + doublings) << 20);
  bits.setInt32(4, 0);
  return (1 + expm1NearZero(x - doublings * Math.LN2)) * bits.getFloat64(0);
}

export function expm1(x: number): number {
  return Math.abs(x) < 0.35 ? expm1NearZero(x) : exp(x) - 1;
}
