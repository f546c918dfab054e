/**
 * The adjusted Rand index, 2(TN - XY) / ((T + X)(X + N) + (T + Y)(Y + N)). T, X, Y and N count the pairs that share a
 * cluster in both labellings, in `a` only, in `b` only, and in neither.
 */
export function adjustedRand(a: ArrayLike<unknown>, b: ArrayLike<unknown>): number {
  const counts = [0, 0, 0, 0];
  for (let i = 0; i < a.length; i++) {
    for (let j = 0; j < i; j++) counts[2 * Number(a[i] === a[j]) + Number(b[i] === b[j])]++;
  }
  const [n, y, x, t] = counts;
  return x + y === 0 ? 1 : (2 * (t * n - x * y)) / ((t + x) * (x + n) + (t + y) * (y + n));
}
