/** Decodes a file's bytes, and inserts text into those bytes without re-encoding them. */
import { decode, encode, encodingExists } from 'iconv-lite';
import { invalid, show } from '../base/errors.ts';

export interface Encoded {
  bytes: Uint8Array;
  encoding: string;
  /** Without a byte-order mark. */
  text: string;
}

export interface Insertion {
  at: number;
  text: string;
  /** How many ASCII characters before `at` it replaces. */
  replaces?: number;
}

/** Bytes below this value are never part of a multi-byte character, except in encodings with escape sequences. */
const FIRST_TRAIL_BYTE = 0x30;
/** Encodings with escape sequences. Labels cannot be put into their bytes. */
const ESCAPING = /2022|utf-?7|^hz|^cp5022/i;
const REMEDY = 'save it as UTF-8 (or give --encoding)';
/**
 * Encodings that the detector must not report. ASCII can be mistaken for UTF-7 and HZ. Excluding the next three makes
 * it report names that the decoder knows, with the byte order. The rest are EBCDIC.
 */
const DETECTION = {
  excludeEncodings: 'utf-7 hz utf-8-sig utf-16 utf-32 cp273 cp424 cp500 cp875 cp1026 cp1140'.split(' '),
};

export async function decodeText(bytes: Uint8Array, given?: string): Promise<Encoded> {
  const name = given ?? (await import('jschardet')).detect(bytes, DETECTION).encoding ?? 'utf-8';
  // The detector reads only the start of the file, and UTF-8 may follow an ASCII start.
  const encoding = name === 'ascii' ? 'utf-8' : name;
  if (given && !encodingExists(encoding)) throw invalid(`there is no encoding ${show(given)}`);
  if (!encodingExists(encoding) || ESCAPING.test(encoding)) {
    throw invalid(`the file seems to be in ${name}, which is not supported; ${REMEDY}`);
  }
  return { bytes, encoding, text: decode(bytes, encoding) };
}

export function countLines(text: string, newline: string, from = 0, to = text.length): number {
  let count = 0;
  for (let at = text.indexOf(newline, from); at >= 0 && at < to; at = text.indexOf(newline, at + 1)) count++;
  return count;
}

/** The encoding's code units. Their byte order is of no account, as they are only compared and copied. */
function unitsOf(bytes: Uint8Array, width: number): Uint8Array | Uint16Array | Uint32Array {
  if (width === 1) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  const { buffer } = new Uint8Array(bytes);
  return new (width === 2 ? Uint16Array : Uint32Array)(buffer, 0, Math.floor(bytes.length / width));
}

/**
 * The original bytes with the insertions, which must be in rising order. The user's text is not re-encoded, so it
 * survives a wrongly guessed encoding. Each position is found in the bytes by counting occurrences of the punctuation
 * mark or line end that follows it; only ASCII may lie between the two.
 */
export function insertText(
  { bytes, encoding, text }: Encoded,
  insertions: readonly Insertion[],
): Uint8Array<ArrayBuffer> {
  const toBytes = (part: string): Uint8Array => encode(part, encoding, { addBOM: false });
  const width = toBytes('\n').length;
  const marks = unitsOf(toBytes(String.fromCharCode(...Array(FIRST_TRAIL_BYTE).keys())), width);
  const units = unitsOf(bytes, width);
  // Rows of one cluster get the same text, so each distinct text is encoded once.
  const encoded = new Map<string, Uint8Array>();
  const added = insertions.map(({ text: addition }) => {
    const part = encoded.get(addition) ?? toBytes(addition);
    encoded.set(addition, part);
    return part;
  });
  const output = new Uint8Array(added.reduce((sum, part) => sum + part.length, bytes.length));

  // The position of the last matched mark, in the text and in the code units.
  let inText = -1;
  let inUnits = -1;
  function locate(at: number): number {
    let mark = at;
    while (text.charCodeAt(mark) >= FIRST_TRAIL_BYTE) mark++;
    if (mark === text.length) return units.length - (mark - at);
    while (inText < mark) {
      inText = text.indexOf(text[mark], inText + 1);
      inUnits = units.indexOf(marks[text.charCodeAt(mark)], inUnits + 1);
      if (inUnits < 0) throw invalid(`cannot add a column to a file in ${encoding}; ${REMEDY}`);
    }
    return inUnits - (mark - at);
  }

  let length = 0;
  function append(part: Uint8Array): void {
    output.set(part, length);
    length += part.length;
  }
  let copied = 0;
  for (const [i, { at, replaces = 0 }] of insertions.entries()) {
    const end = locate(at) * width;
    append(bytes.subarray(copied, end - replaces * width));
    append(added[i]);
    copied = end;
  }
  append(bytes.subarray(copied));
  return output.subarray(0, length);
}
