// Sums with no rounding, so that they depend on which rows were added and on nothing else. Every value is cut
// into digits on one grid of binary places, and digits add as integers. Both backends' move-sums cut alike.

const DIGIT_BITS = 28;
const MASK = 2 ** DIGIT_BITS - 1;

/** Rows of float64 values to be summed by column. */
export interface Terms {
  width: number;
  /** The values' bits, low word first. */
  words: Int32Array;
  /** Their least biased exponent, where the grid starts, and their greatest. */
  lowest: number;
  highest: number;
  /** Digits in one column's sum. 2²⁴ rows of digits stay exact in a float64. */
  places: number;
}

/** The least and greatest biased exponent of the values that are not zero. */
function exponentRange(words: Int32Array): [number, number] {
  let lowest = 2047;
  let highest = 1;
  for (let at = 0; at < words.length; at += 2) {
    const exponent = (words[at + 1] >>> 20) & 2047;
    if (exponent > highest) highest = exponent;
    if (exponent < lowest && (words[at] | (words[at + 1] << 1)) !== 0) lowest = exponent;
  }
  return [Math.max(1, Math.min(lowest, highest)), highest];
}

export function termsOf(values: Float64Array, width: number): Terms {
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const [lowest, highest] = exponentRange(words);
  return { width, words, lowest, highest, places: Math.floor((highest - lowest) / DIGIT_BITS) + 3 };
}

/** What a digit in each place is worth. */
export function placeValues({ lowest, places }: Terms): Float64Array {
  return Float64Array.from({ length: places }, (_, place) => 2 ** (lowest - 1075 + DIGIT_BITS * place));
}

/** Adds a row (`sign` 1) to a group's sums, or takes it out (-1). Sums are by group, then column, then place. */
export function addTerms(terms: Terms, row: number, sums: Float64Array, group: number, sign: number): void {
  const { width, words, lowest, places } = terms;
  for (let at = 2 * row * width, end = at + 2 * width, column = group * width * places; at < end; at += 2) {
    const low = words[at];
    const top = words[at + 1];
    const exponent = (top >> 20) & 2047;
    const high = (top & 0xfffff) | (((exponent + 2047) >> 11) << 20);
    const shift = exponent > lowest ? exponent - lowest : 0;
    // Division by 28, and negation by a mask: both keep the engine in integers.
    const place = (shift * 2341) >> 16;
    const flip = (top ^ sign) >> 31;
    const up = shift - place * DIGIT_BITS;
    const down = DIGIT_BITS - up;
    const rest = (low >>> down) | (high << (32 - down));
    const to = column + place;
    sums[to] += (((low << up) & MASK) ^ flip) - flip;
    sums[to + 1] += ((rest & MASK) ^ flip) - flip;
    sums[to + 2] += (((rest >>> DIGIT_BITS) | ((high >> down) << (32 - DIGIT_BITS))) ^ flip) - flip;
    column += places;
  }
}
