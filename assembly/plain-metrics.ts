// One row's float64 lengths to many, which are in runs of 8, word by word. Each sum is in the order of the columns, so
// it has the bits of a plain loop's.

const RUN: usize = 64;

function term(differ: bool, a: v128, b: v128): v128 {
  return differ ? v128.and(f64x2.ne(a, b), f64x2.splat(1)) : f64x2.abs(f64x2.sub(a, b));
}

function sums(differ: bool, words: i32, row: usize, runs: usize, count: i32, out: usize): void {
  const divisor = f64x2.splat(differ ? <f64>words : 1);
  for (let first = 0; first < count; first += 8, out += RUN) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let at = row, end = row + 8 * <usize>words; at < end; at += 8, runs += RUN) {
      const own = v128.load64_splat(at);
      a = f64x2.add(a, inline.always(term(differ, own, v128.load(runs))));
      b = f64x2.add(b, inline.always(term(differ, own, v128.load(runs, 16))));
      c = f64x2.add(c, inline.always(term(differ, own, v128.load(runs, 32))));
      d = f64x2.add(d, inline.always(term(differ, own, v128.load(runs, 48))));
    }
    v128.store(out, differ ? f64x2.div(a, divisor) : a);
    v128.store(out, differ ? f64x2.div(b, divisor) : b, 16);
    v128.store(out, differ ? f64x2.div(c, divisor) : c, 32);
    v128.store(out, differ ? f64x2.div(d, divisor) : d, 48);
  }
}

export function manhattan(words: i32, row: usize, runs: usize, count: i32, out: usize): void {
  inline.always(sums(false, words, row, runs, count, out));
}

export function hamming(words: i32, row: usize, runs: usize, count: i32, out: usize): void {
  inline.always(sums(true, words, row, runs, count, out));
}

/** A word holds a bit for each of 64 columns. */
export function jaccard(words: i32, row: usize, runs: usize, count: i32, out: usize): void {
  for (let other: usize = 0; other < <usize>count; other++) {
    let there = runs + (other >> 3) * RUN * <usize>words + 8 * (other & 7);
    let one: i64 = 0;
    let either: i64 = 0;
    for (let at = row, end = row + 8 * <usize>words; at < end; at += 8, there += RUN) {
      one += popcnt(load<i64>(at) ^ load<i64>(there));
      either += popcnt(load<i64>(at) | load<i64>(there));
    }
    store<f64>(out + 8 * other, <f64>one / <f64>max<i64>(1, either));
  }
}
