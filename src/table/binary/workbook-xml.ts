/**
 * Reads from a workbook's XML what read-excel-file does not report: its size before parsing, and which dates are really
 * times or durations.
 */
import { strFromU8, unzipSync } from 'fflate';
import { checkLimit } from '../limits.ts';
import { timeOf } from './spelling.ts';

const DAY = 86_400_000;
/** Day 0 of Excel's 1900 date system, which counts a nonexistent 29 February 1900 as day 60. */
const EPOCH = Date.UTC(1899, 11, 30);

type Parts = Record<string, Uint8Array>;

function attribute(tag: string, name: string): string | undefined {
  return new RegExp(`\\s(?:\\w+:)?${name}=(["'])(.*?)\\1`).exec(tag)?.[2];
}

function tagsOf(xml: string, name: string): string[] {
  return xml.match(new RegExp(`<(\\w+:)?${name}\\b[^>]*>`, 'g')) ?? [];
}

const textOf = (part?: Uint8Array): string => (part ? strFromU8(part) : '');

export function unzip(bytes: Uint8Array): Parts {
  let size = 0;
  return unzipSync(bytes, {
    filter({ name, originalSize }): boolean {
      size += originalSize;
      checkLimit('bytes when unpacked', size);
      return /^xl\/.*\.(xml|rels)$/.test(name) && name !== 'xl/sharedStrings.xml';
    },
  });
}

/** Each sheet's XML, in the workbook's order. */
export function sheetParts(parts: Parts): (Uint8Array | undefined)[] {
  const relations = tagsOf(textOf(parts['xl/_rels/workbook.xml.rels']), 'Relationship');
  const targets = new Map(relations.map((tag) => [attribute(tag, 'Id'), attribute(tag, 'Target') ?? '']));
  return tagsOf(textOf(parts['xl/workbook.xml']), 'sheet').map((tag) => {
    const target = targets.get(attribute(tag, 'id')) ?? '';
    return parts[target.startsWith('/') ? target.slice(1) : `xl/${target}`];
  });
}

/**
 * The non-empty cells, with row and column counted from 1. A row or cell without an address follows the previous one.
 */
function* cellsOf(xml: string): Generator<{ row: number; column: number; tag: string; end: number }> {
  let [row, column] = [0, 0];
  for (const { 0: tag, 1: name, index } of xml.matchAll(/<(?:\w+:)?(row|c)\b[^>]*>/g)) {
    const [, letters, digits] = /\sr=["']([A-Z]*)(\d+)/.exec(tag) ?? [];
    row = digits ? Number(digits) : row + Number(name === 'row');
    if (name === 'row') column = 0;
    else
      column = letters
        ? [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0)
        : column + 1;
    if (name === 'c' && !tag.endsWith('/>')) yield { row, column, tag, end: index + tag.length };
  }
}

/**
 * Checks the size limits. read-excel-file allocates every sheet's full rectangle, so the cells of all sheets count
 * together.
 */
export function checkSize(sheets: (Uint8Array | undefined)[]): void {
  let [cells, size] = [0, 0];
  for (const sheet of sheets) {
    // Summed again here, because several sheets may refer to the same XML part.
    size += sheet?.length ?? 0;
    checkLimit('bytes when unpacked', size);
    let [rows, columns] = [0, 0];
    for (const { row, column } of cellsOf(textOf(sheet))) {
      rows = Math.max(rows, row);
      columns = Math.max(columns, column);
    }
    cells += rows * columns;
    checkLimit('cells of text', cells);
    checkLimit('columns', columns);
    checkLimit('rows in a sheet', rows);
  }
}

/** Whether each cell style shows a duration, as [h]:mm does, which is the built-in format 46. */
function durationStyles(styles: string): boolean[] {
  const custom = tagsOf(styles, 'numFmt').filter((tag) => /\[(h+|m+|s+)\]/i.test(tag));
  const formats = new Set(['46', ...custom.map((tag) => attribute(tag, 'numFmtId'))]);
  const cellStyles = /cellXfs\b.*cellXfs>/s.exec(styles)?.[0] ?? '';
  return tagsOf(cellStyles, 'xf').map((tag) => formats.has(attribute(tag, 'numFmtId')));
}

/**
 * Re-reads each date cell from its stored count of days. read-excel-file turns times and durations into dates, and
 * rounds them down.
 */
export function correctTimes(data: unknown[][], sheet: Uint8Array | undefined, styles?: Uint8Array): void {
  if (!data.some((row) => row.some((value) => value instanceof Date))) return;
  const xml = textOf(sheet);
  const isDuration = durationStyles(textOf(styles));
  // Matches a cell's stored value, skipping any formula before it.
  const stored = /(?:\s*<(?:\w+:)?f\b[^>]*>(?:[^<]*<\/(?:\w+:)?f>)?)?\s*<(?:\w+:)?v>([^<]*)/y;
  for (const { row, column, tag, end } of cellsOf(xml)) {
    const date = data[row - 1]?.[column - 1];
    if (!(date instanceof Date)) continue;
    stored.lastIndex = end;
    const ticks = Math.round(Number(stored.exec(xml)?.[1]) * DAY);
    if (!Number.isFinite(ticks)) continue;
    const epoch = Math.round((date.getTime() - ticks) / DAY) * DAY;
    const early = epoch === EPOCH && ticks > 0 && ticks < 60 * DAY;
    if (isDuration[Number(attribute(tag, 's'))]) data[row - 1][column - 1] = timeOf(ticks, 3, 'duration');
    else if (ticks >= 0 && ticks < DAY) data[row - 1][column - 1] = timeOf(ticks, 3);
    else date.setTime(epoch + ticks + (early ? DAY : 0));
  }
}
