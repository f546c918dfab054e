/** From bytes to text, and additions to that text back into the same bytes. */
import { detect } from 'chardet';
import { decode, encode, encodingExists } from 'iconv-lite';
import { invalid, show } from '../errors.ts';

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

/** The detector is slow, and a wrong guess changes no byte of the output. */
const SAMPLE_BYTES = 1 << 12;
/** Below this code, no encoding uses an ASCII byte as a part of another character. */
const FIRST_TRAIL_BYTE = 0x30;
const REMEDY = 'save it as "CSV UTF-8" (or give --encoding)';

export function decodeText(bytes: Uint8Array, given?: string): Encoded {
  // UTF-8 holds ASCII, and may follow an opening that has nothing else.
  const encoding = given ?? String(detect(bytes.subarray(0, SAMPLE_BYTES))).replace('ASCII', 'UTF-8');
  if (!encodingExists(encoding)) {
    throw invalid(
      given ? `there is no encoding ${show(given)}` : `the file's encoding is unknown; ${REMEDY}`,
    );
  }
  const text = decode(bytes, encoding);
  if (text.includes('\0')) {
    throw invalid(`the file is not ${encoding} text: it may be a workbook, an archive or UTF-16; ${REMEDY}`);
  }
  return { bytes, encoding, text };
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
 * The original bytes with text put in, at rising places. Nothing of the user's is encoded again, so it
 * survives a wrong encoding. A place is found in the bytes by counting the punctuation mark or line end that follows
 * it; only ASCII may lie between the two.
 */
export function insertText(
  { bytes, encoding, text }: Encoded,
  insertions: readonly Insertion[],
): Uint8Array<ArrayBuffer> {
  const toBytes = (part: string): Uint8Array => encode(part, encoding, { addBOM: false });
  const width = toBytes('\n').length;
  const marks = unitsOf(toBytes(String.fromCharCode(...Array(FIRST_TRAIL_BYTE).keys())), width);
  const units = unitsOf(bytes, width);
  // Rows of one cluster share their addition.
  const encoded = new Map<string, Uint8Array>();
  const added = insertions.map(({ text: addition }) => {
    const part = encoded.get(addition) ?? toBytes(addition);
    encoded.set(addition, part);
    return part;
  });
  const output = new Uint8Array(added.reduce((sum, part) => sum + part.length, bytes.length));

  // The last mark that was found in both.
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
