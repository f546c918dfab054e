/** A seeded source of numbers in [0, 1): a Weyl sequence through a 32-bit hash, the same in every engine. */
export function createRandom(seed: number): () => number {
  let state = Math.imul(seed | 0, 0x2c1b3c6d) ^ Math.imul(Math.floor(seed / 2 ** 32), 0x297a2d39);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** Shuffles in place. */
export function shuffle(values: Int32Array, random: () => number): Int32Array {
  for (let i = values.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    const value = values[i];
    values[i] = values[j];
    values[j] = value;
  }
  return values;
}
