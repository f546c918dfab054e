/** Reads CSV, TSV and other delimited text. */
import { invalid } from '../../base/errors.ts';
import { checkShape } from '../limits.ts';
import { type Column, type Joint, type ReadOptions, type Table, type TextSource, unnamed } from '../table.ts';
import { countLines, type Encoded } from '../text.ts';
import { findLayout, findWordVectors, isRemark } from './layout.ts';
import { filledCells, parseRows, type Row, type Stretch, skipLines } from './rows.ts';

function span(first: number, last: number): string {
  return first === last ? `line ${first}` : `lines ${first} to ${last}`;
}

export function readDelimited(encoded: Encoded, options: ReadOptions): Table {
  const { text } = encoded;
  // Splitting at LF also serves CRLF, and files that mix the two.
  const newline = countLines(text, '\r') > 2 * countLines(text, '\n') ? '\r' : '\n';
  const whole: Stretch = { text, offset: 0, line: 1, newline };
  const free = (options.delimiter ?? ' ') === ' ' && !options.skip && !options.header;
  const wordVectors = free ? findWordVectors(whole) : undefined;
  const {
    delimiter,
    width,
    names,
    line: top,
  } = wordVectors ?? findLayout(skipLines(whole, options.skip ?? 0), options);
  const body = { ...skipLines(whole, top - 1), unquoted: wordVectors !== undefined };
  checkShape(countLines(body.text, newline) - (names ? 1 : 0), width, 'cells of text');

  const columns: Column[] = Array.from({ length: width }, (_, c) => ({
    name: names?.[c] || unnamed(c),
    cells: [],
    vector: c > 0 && c <= (wordVectors?.counted ?? 0) ? 'vector' : undefined,
  }));
  const lines: number[] = [];
  const source: TextSource = { ...encoded, delimiter, ends: [], joints: [] };
  // In space-delimited text an empty cell would be invisible, so a missing label is written as NA.
  const none = delimiter === ' ' ? 'NA' : '';
  const intoTrailingCell: Joint = {
    text: (cells) => cells.map(([, value]) => value ?? none).join(delimiter),
  };
  const appended: Joint = { text: (cells) => delimiter + intoTrailingCell.text(cells) };
  const hasTrailingCell = (cells: string[]): boolean =>
    delimiter !== ' ' && cells.length === width + 1 && cells[width] === '';
  let aligned = false;

  function add({ cells: all, line, end }: Row): void {
    let cells = all;
    if (delimiter === ' ') {
      // Two adjacent spaces enclose an empty cell, until a row of another width shows that spaces are used for
      // alignment.
      aligned ||= all.length !== width;
      if (aligned) cells = filledCells(all);
    }
    if (cells.length !== width && !hasTrailingCell(cells)) {
      if (filledCells(cells).length === 0) return;
      throw invalid(
        `line ${line} has ${cells.length} cell(s), but line ${top} has ${width}; ` +
          'make them equal (or give --delimiter or --skip)',
      );
    }
    for (let c = 0; c < width; c++) columns[c].cells.push(cells[c]);
    lines.push(line);
    source.ends.push(end);
    source.joints.push(hasTrailingCell(cells) ? intoTrailingCell : appended);
  }

  // Words after a blank line are footnotes if no row follows them.
  let footnotes: Row[] = [];
  const comments: number[] = [];
  parseRows(body, delimiter, (row) => {
    const { cells, line, end, afterBlank, broken } = row;
    if (broken) throw invalid(`line ${line} has a quoted cell that is not closed properly`);
    if (names && line === top) {
      source.header = { end, joint: hasTrailingCell(cells) ? intoTrailingCell : appended };
      aligned = cells.length !== width;
    } else if (cells.length !== width && /^#( |$)/.test(cells[0])) {
      comments.push(line);
    } else if ((afterBlank || footnotes.length > 0) && width > 1 && lines.length > 0 && isRemark(cells)) {
      footnotes.push(row);
    } else {
      if (footnotes.length > 0) footnotes.forEach(add);
      footnotes = [];
      add(row);
    }
  });

  const notes: string[] = [];
  if (!wordVectors && /\S/.test(text.slice(0, body.offset)))
    notes.push(`Read ${span(1, top - 1)} as a title.`);
  if (!names && !wordVectors) notes.push('Read the first line as data; --header reads it as names.');
  if (comments.length > 0) notes.push(`Passed over ${comments.length} comment(s), from line ${comments[0]}.`);
  if (footnotes.length > 0) {
    notes.push(`Read ${span(footnotes[0].line, footnotes[footnotes.length - 1].line)} as a footnote.`);
  }
  const fields = columns.map(({ name, cells }) => ({ name, data: cells }));
  return { format: 'delimited', columns, fields, rowCount: lines.length, lines, notes, source };
}
