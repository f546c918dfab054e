import { exp, expm1, log, log1p } from '../../space/logarithms.ts';

function logRatio(a: number, b: number): number {
  if (a === b) return 0;
  const ratio = a / b;
  return ratio > 1e-300 && ratio < 1e300 ? log(ratio) : log(a) - log(b);
}

/**
 * The power mean (Σ w·x^r / Σ w)^(1/r): the geometric mean at r = 0 and the maximum at Infinity. It sums (x /
 * dominant)^r - 1, where `dominant` is the value with the greatest power, so that a large r does not overflow and a
 * small r loses no precision.
 */
export class PowerMean {
  readonly exponent: number;
  private weight = 0;
  private sum = 0;
  /** At r = 1, the sum of the huge values times 2⁻⁶⁰, for use if `sum` overflows. */
  private shrunk = 0;
  private dominant = 0;

  constructor(exponent: number) {
    this.exponent = exponent;
  }

  add(x: number, weight: number): void {
    const r = this.exponent;
    if (r === 1) {
      this.sum += weight * x;
      if (x > 1e200) this.shrunk += weight * (x * 2 ** -60);
    } else if (r === Infinity) this.dominant = Math.max(this.dominant, x);
    else if (this.weight === 0) this.dominant = x;
    else if (r > 0 ? x > this.dominant : x < this.dominant) {
      const change = this.excess(this.dominant, x);
      this.sum += change * (r === 0 ? this.weight : this.sum + this.weight);
      this.dominant = x;
    } else this.sum += weight * this.excess(x, this.dominant);
    this.weight += weight;
  }

  /** The mean of what was added since the last call. */
  take(): number {
    const { exponent: r, sum, weight, shrunk, dominant } = this;
    this.weight = this.sum = this.shrunk = this.dominant = 0;
    if (r === 1) return sum < Infinity ? sum / weight : (shrunk / weight) * 2 ** 60;
    if (sum === 0 || dominant === 0 || dominant === Infinity) return dominant;
    const growth = r === 0 ? sum / weight : log1p(sum / weight) / r;
    // The mean is within float64's range even where its ratio to the dominant value is not.
    return Math.abs(growth) > 700 ? exp(log(dominant) + growth) : dominant * exp(growth);
  }

  /** The mean of two values. */
  mix(a: number, aWeight: number, b: number, bWeight: number): number {
    this.add(a, aWeight);
    this.add(b, bWeight);
    return this.take();
  }

  private excess(x: number, base: number): number {
    return this.exponent === 0 ? logRatio(x, base) : expm1(this.exponent * logRatio(x, base));
  }
}
