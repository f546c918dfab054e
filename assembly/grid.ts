// The tiles of a `GridJob`, in src/backend/contract.ts.

import { coarseSquares } from './coarse';
import { pointAt, STEP } from './layout';

/** Copies points from rows to stripes. */
export function toStripes(rows: usize, size: i32, words: i32, out: usize): void {
  for (let point = 0, from = rows; point < size; point++) {
    const start = pointAt(out, point, words);
    for (let to = start, end = start + <usize>words * STEP; to < end; to += STEP, from += 4)
      store<i32>(to, load<i32>(from));
  }
}

/** Writes the squares from the queries between `first` and `end` to every stripe, two queries at a time. */
export function gridSquares(
  queries: usize,
  first: i32,
  end: i32,
  targets: usize,
  stripes: i32,
  words: i32,
  out: usize,
): void {
  const stripeBytes = <usize>words * STEP;
  for (let stripe = 0; stripe < stripes; stripe++) {
    for (let query = first; query < end; query += 2) {
      const other = min(query + 1, end - 1);
      inline.always(
        coarseSquares(
          queries + 4 * <usize>(query * words),
          queries + 4 * <usize>(other * words),
          4,
          targets + <usize>stripe * stripeBytes,
          stripeBytes,
          out + <usize>(query * stripes + stripe) * STEP,
          out + <usize>(other * stripes + stripe) * STEP,
        ),
      );
    }
  }
}
