/**
 * Plain data as bytes, for the trip between Node and a page. A message is the length of a JSON outline
 * (four bytes), the outline, then the contents of its typed arrays in order. In the outline every JSON
 * array starts with a tag, which is how it carries the values that JSON lacks.
 */

const TYPED_ARRAYS = {
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
};

type Outline = null | boolean | number | string | Tagged | { [key: string]: Outline };
type Tagged =
  | ['undefined']
  | ['number', text: string]
  | ['array', items: Outline[]]
  | [keyof typeof TYPED_ARRAYS, byteLength: number];

function mapValues<From, To>(record: Record<string, From>, map: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));
}

export function encode(message: unknown): Uint8Array<ArrayBuffer> {
  const contents: Uint8Array[] = [];

  function outline(value: unknown): Outline {
    if (value === undefined) return ['undefined'];
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
    if (Object.is(value, -0)) return ['number', '-0'];
    if (typeof value === 'number') return Number.isFinite(value) ? value : ['number', String(value)];
    if (Array.isArray(value)) return ['array', Array.from(value, outline)];
    const kind = Object.prototype.toString.call(value).slice('[object '.length, -1);
    if (kind === 'Object') return mapValues(value as Record<string, unknown>, outline);
    if (!ArrayBuffer.isView(value) || !(kind in TYPED_ARRAYS))
      throw new TypeError(`${kind} is not plain data`);
    contents.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    return [kind as keyof typeof TYPED_ARRAYS, value.byteLength];
  }

  const json = new TextEncoder().encode(JSON.stringify(outline(message)));
  const parts = [json, ...contents];
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 4));
  new DataView(bytes.buffer).setUint32(0, json.length);
  let at = 4;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}

export function decode(bytes: Uint8Array): unknown {
  let at = 4;

  /** A copy, so that each array is aligned and owns its buffer. */
  function next(length: number): ArrayBuffer {
    at += length;
    if (at > bytes.length) throw new RangeError('the message is cut short');
    return new Uint8Array(bytes.subarray(at - length, at)).buffer;
  }

  function revive(value: Outline): unknown {
    if (value === null || typeof value !== 'object') return value;
    if (!Array.isArray(value)) return mapValues(value, revive);
    if (value[0] === 'undefined') return undefined;
    if (value[0] === 'number') return Number(value[1]);
    if (value[0] === 'array') return value[1].map(revive);
    return new TYPED_ARRAYS[value[0]](next(value[1]));
  }

  const json = next(new DataView(bytes.buffer, bytes.byteOffset).getUint32(0));
  return revive(JSON.parse(new TextDecoder().decode(json)));
}
