/**
 * Counts a text file's rows before decoding it, since its text and parsed rows take several times the memory of its
 * bytes.
 */
import { looksLikeJson } from './json/rows.ts';
import { checkLimit, LIMITS } from './limits.ts';
import type { ReadOptions } from './table.ts';

const [LF, CR, QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Array.from(
  '\n\r"\\[]{}',
  (mark) => mark.charCodeAt(0),
);

/** Counts the occurrences of `byte`, up to `most`. */
function countOf(bytes: Uint8Array, byte: number, most: number): number {
  let count = 0;
  for (let at = bytes.indexOf(byte); at >= 0 && count < most; at = bytes.indexOf(byte, at + 1)) count++;
  return count;
}

/**
 * Estimates JSON rows as the greatest number of sibling objects and arrays, at the top level or in an outermost array.
 */
function countJsonRows(bytes: Uint8Array): number {
  let [depth, listDepth, atTop, inList, most] = [0, -1, 0, 0, 0];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (depth === 0) atTop++;
      if (depth === listDepth) most = Math.max(most, ++inList);
      depth++;
      if (byte === OPEN_LIST && listDepth < 0) [listDepth, inList] = [depth, 0];
    } else if ((byte === CLOSE_LIST || byte === CLOSE_OBJECT) && depth-- === listDepth) {
      listDepth = -1;
    }
  }
  return Math.max(atTop, most);
}

/** Refuses a file that is plainly past the row limit. The readers check the exact number. */
export function checkRowCount(bytes: Uint8Array, { delimiter, skip = 0 }: ReadOptions): void {
  const opening = new TextDecoder().decode(bytes.subarray(0, 1 << 16));
  // In UTF-16 or a binary file, these bytes mean something else.
  if (opening.includes('\0')) return;
  const json = delimiter === undefined && looksLikeJson(opening);
  // One line may be the header.
  const above = skip + 1;
  const most = above + LIMITS.rows + 1;
  checkLimit(
    'rows',
    json ? countJsonRows(bytes) : (countOf(bytes, LF, most) || countOf(bytes, CR, most)) - above,
  );
}
