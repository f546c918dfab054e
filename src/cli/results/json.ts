const CHUNK_VALUES = 1 << 14;

function plainArrays(_: string, value: unknown): unknown {
  return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
}

/**
 * One line of JSON, with typed arrays as plain ones. It is yielded in pieces, as a matrix may be too long for one
 * string.
 */
export function* jsonLine(fields: Record<string, unknown>): Generator<string> {
  yield '{';
  let separator = '';
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    yield `${separator}${JSON.stringify(name)}:`;
    separator = ',';
    if (!ArrayBuffer.isView(value)) {
      yield JSON.stringify(value, plainArrays);
      continue;
    }
    const values = value as Float64Array;
    yield '[';
    for (let at = 0; at < values.length; at += CHUNK_VALUES) {
      const chunk = JSON.stringify(values.subarray(at, at + CHUNK_VALUES), plainArrays);
      yield (at > 0 ? ',' : '') + chunk.slice(1, -1);
    }
    yield ']';
  }
  yield '}\n';
}
