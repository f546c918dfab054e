export type DecimalMark = '.' | ',';

const MISSING = /^(|na|n\/a|#n\/a|<na>|nan|null|none|\\n|[-–—?.])$/i;
const PLAIN = {
  '.': /^[-+−]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i,
  ',': /^[-+−]?(\d+(,\d*)?|,\d+)(e[-+]?\d+)?$/i,
};
/** 1,234 and 1.234 each mean two things. */
const EITHER_WAY = /^[-+−]?[1-9]\d{0,2}[.,]\d{3}$/;
/** With grouped digits, a currency, a percent sign, an accountant's brackets or a spreadsheet's apostrophe. */
const DRESSED = /^[-+−('<>\p{Sc}\s]*(\d{1,3}([.,'’\s]\d{3})+|\d+)([.,]\d+)?[-)%\p{Sc}\s]*$/u;
/** Thousands set off by one mark throughout, by the decimal mark that goes with them. */
const GROUPED = {
  '.': /^[-+−]?[1-9]\d{0,2}([,'’\s])\d{3}(\1\d{3})*(\.\d+)?$/,
  ',': /^[-+−]?[1-9]\d{0,2}([.'’\s])\d{3}(\1\d{3})*(,\d+)?$/,
};

export function isMissing(cell: string): boolean {
  return MISSING.test(cell);
}

/** The cell's value, or NaN unless it is a plain decimal number. `Number` alone would take 0x1F and ''. */
export function parseNumber(cell: string, mark: DecimalMark): number {
  return PLAIN[mark].test(cell) ? Number(cell.replace(',', '.').replace('−', '-')) : NaN;
}

/** Whether a person would call the cell a number, in whatever format. */
export function looksNumeric(cell: string): boolean {
  return PLAIN['.'].test(cell) || PLAIN[','].test(cell) || DRESSED.test(cell);
}

/** Whether the cell has a `mark` that may set off either decimals or thousands. */
export function isAmbiguous(cell: string, mark: DecimalMark): boolean {
  return cell.includes(mark) && EITHER_WAY.test(cell);
}

/** The decimal mark of most cells that can be read only one way, if there are any. */
export function provenMark(cells: readonly string[]): DecimalMark | undefined {
  const votes = { '.': 0, ',': 0 };
  for (const cell of cells) {
    const mark = cell.includes(',') ? ',' : '.';
    if (cell.includes(mark) && PLAIN[mark].test(cell) && !EITHER_WAY.test(cell)) votes[mark]++;
  }
  if (votes[','] > votes['.']) return ',';
  return votes['.'] > 0 ? '.' : undefined;
}

/** The decimal mark of a cell that has both it and grouped thousands, and so can be read only one way. */
export function groupedMark(cells: readonly string[]): DecimalMark | undefined {
  return (['.', ','] as const).find((mark) => cells.some((cell) => GROUPED[mark].exec(cell)?.[3]));
}

/** The cell without its thousands marks. */
export function ungroup(cell: string, mark: DecimalMark): string {
  const group = GROUPED[mark].exec(cell)?.[1];
  return group ? cell.replaceAll(group, '') : cell;
}
