/** Converts the signed 64-bit integers of shaders/lib/wide.wgsl to float64, which is exact up to 2⁵³. */
export function toFloats(read: ArrayBuffer): Float64Array {
  const words = new Int32Array(read);
  const values = new Float64Array(words.length / 2);
  for (let i = 0; i < values.length; i++) values[i] = words[2 * i + 1] * 2 ** 32 + (words[2 * i] >>> 0);
  return values;
}
