import { invalid } from '../../base/errors.ts';
import type { Progress } from '../../base/progress.ts';
import { log } from '../../space/logarithms.ts';
import type { Groups } from './groups.ts';

/** A column is dependent when the earlier ones leave less than this share of its squares unexplained. */
const MIN_UNEXPLAINED_SHARE = 1e-14;
/** A removal that leaves less than this share of the determinant has lost too many digits to cancellation. */
const MIN_REMAINING_SHARE = 2 ** -10;

/**
 * The Cholesky factor L of a sum of outer products, W = LL', changed by rotations in O(d²) a term.
 * W itself is never formed, which would square the condition number.
 */
export class Factor {
  readonly width: number;
  /** L by columns. */
  readonly values: Float64Array;

  constructor(width: number) {
    this.width = width;
    this.values = new Float64Array(width * width);
  }

  /** The factor of the scatter within groups, Σ w·(x - c)(x - c)'. */
  static async within(groups: Groups, width: number, progress: Progress): Promise<Factor> {
    const factor = new Factor(width);
    const gap = new Float64Array(width);
    for (let row = 0; row < groups.labels.length; row++) {
      if (row % 16 === 0 && progress.due) await progress.step();
      if (groups.massOf(row) === 0) continue;
      groups.gap(row, groups.labels[row], gap);
      factor.add(gap, groups.massOf(row));
    }
    return factor;
  }

  /** W += weight·xx'. Overwrites x. */
  add(x: Float64Array, weight: number): void {
    const { values, width } = this;
    const root = Math.sqrt(weight);
    for (let i = 0; i < width; i++) x[i] *= root;
    for (let j = 0, at = 0; j < width; j++, at += width) {
      const length = Math.sqrt(values[at + j] * values[at + j] + x[j] * x[j]);
      if (length === 0) continue;
      const cos = values[at + j] / length;
      const sin = x[j] / length;
      values[at + j] = length;
      for (let i = j + 1; i < width; i++) {
        const entry = values[at + i];
        values[at + i] = cos * entry + sin * x[i];
        x[i] = cos * x[i] - sin * entry;
      }
    }
  }

  /** W -= weight·xx'. Overwrites x. Returns false if too many digits cancel, and the factor must then be rebuilt. */
  remove(x: Float64Array, weight: number): boolean {
    const { values, width } = this;
    const root = Math.sqrt(weight);
    for (let i = 0; i < width; i++) x[i] *= root;
    for (let j = 0, at = 0, left = 1; j < width; j++, at += width) {
      const sin = x[j] / values[at + j];
      left *= 1 - sin * sin;
      if (!(left > MIN_REMAINING_SHARE)) return false;
      const cos = Math.sqrt(1 - sin * sin);
      values[at + j] *= cos;
      for (let i = j + 1; i < width; i++) {
        values[at + i] = (values[at + i] - sin * x[i]) / cos;
        x[i] = cos * x[i] - sin * values[at + i];
      }
    }
    return true;
  }

  /** x = L⁻¹x, which takes x to the coordinates where W is the identity. */
  whiten(x: Float64Array): void {
    const { values, width } = this;
    for (let j = 0, at = 0; j < width; j++, at += width) {
      const solved = x[j] / values[at + j];
      x[j] = solved;
      for (let i = j + 1; i < width; i++) x[i] -= solved * values[at + i];
    }
  }

  /** ln det W, for coordinates that were multiplied by `scale`. */
  logDeterminant(scale: number): number {
    let sum = 0;
    for (let j = 0; j < this.width; j++) sum += 2 * log(this.values[j * this.width + j] / scale);
    return sum;
  }

  /** The first column that is constant or follows from earlier ones, or -1. */
  dependentColumn(): number {
    const { values, width } = this;
    for (let i = 0; i < width; i++) {
      let squares = 0;
      for (let j = 0; j <= i; j++) squares += values[j * width + i] * values[j * width + i];
      if (!(values[i * width + i] * values[i * width + i] > MIN_UNEXPLAINED_SHARE * squares)) return i;
    }
    return -1;
  }

  checkRegular(): void {
    const column = this.dependentColumn();
    if (column < 0) return;
    throw invalid(
      `the scatter matrix within clusters is singular: inside them, column ${column} is constant or follows ` +
        'from earlier columns. Leave it out, or use the criterion "scatter"',
    );
  }
}
