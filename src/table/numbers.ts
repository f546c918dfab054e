/** Numbers as people write them. */
export type DecimalMark = '.' | ',';

/** A cell split into its number and its unit. */
export interface Amount {
  /** The number, with a minus sign if it is negative, and with its decimal and thousands marks unchanged. */
  digits: string;
  /** A currency, a percent sign or a word such as kg. It may be empty. */
  unit: string;
}

const MISSING = /^(|na|n\/a|#n\/a|<na>|nan|null|none|\\n|[-–—?.])$/i;
/** #DIV/0!, #NAME? and their translations, those of #N/A, and LibreOffice's Err:502. */
const SHEET_ERROR = /^(#[¡¿]?\p{Lu}[\p{Lu}/0]+[!?]|#NV|#\p{Lu}\/\p{Lu}|Err:\d{3})$/u;
const PLAIN = {
  '.': /^[-+−]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i,
  ',': /^[-+−]?(\d+(,\d*)?|,\d+)(e[-+]?\d+)?$/i,
};
/**
 * For each decimal mark, matches a number with one consistent thousands separator. Indian grouping by twos is allowed.
 */
export const GROUPED = {
  '.': /^[-+−]?[1-9]\d{0,2}([,'’\s])(?:\d\d,)*\d{3}(\1\d{3})*(\.\d+)?$/,
  ',': /^[-+−]?[1-9]\d{0,2}([.'’\s])\d{3}(\1\d{3})*(,\d+)?$/,
};
const CURRENCY = String.raw`[A-Z]{0,2}\p{Sc}|${Intl.supportedValuesOf('currency').join('|')}`;
const IS_CURRENCY = new RegExp(`^(${CURRENCY})$`, 'u');
const DIGITS = String.raw`(?:\d{1,3}(?:,\d\d)*(?:[.,'’\s]\d{3})+|\d+)(?:[.,]\d+)?(?:[eE][-+]?\d+)?|[.,]\d+`;
const UNIT = String.raw`[%‰\p{Sc}]|[\p{L}°℃℉][\p{L}°/²³·]{0,11}(?:[23.])?`;
/**
 * Matches a formatted amount: an optional spreadsheet apostrophe, a sign or bracket on either side of a currency,
 * digits, and a unit.
 */
const FORMATTED_AMOUNT = new RegExp(
  String.raw`^'?([-+−(]?) ?(${CURRENCY})?\s*([-−(]?)(${DIGITS})([-)]?)\s?(${UNIT})?(\)?)$`,
  'u',
);
const ACCOUNTANTS_ZERO = /^(\p{Sc})\s*-$|^-\s*(\p{Sc})$/u;

export function isSheetError(cell: string): boolean {
  return SHEET_ERROR.test(cell) && !MISSING.test(cell);
}

export function isMissing(cell: string): boolean {
  return MISSING.test(cell) || SHEET_ERROR.test(cell);
}

export function isPlain(cell: string, mark: DecimalMark): boolean {
  return PLAIN[mark].test(cell);
}

export function isCurrency(unit: string): boolean {
  return IS_CURRENCY.test(unit);
}

/** The cell's value, or NaN unless it is a plain decimal number. `Number` alone would take 0x1F and ''. */
export function parseNumber(cell: string, mark: DecimalMark): number {
  return isPlain(cell, mark) ? Number(cell.replace(',', '.').replace('−', '-')) : NaN;
}

export function amountOf(cell: string): Amount | undefined {
  if (isPlain(cell, '.') || isPlain(cell, ',')) return { digits: cell, unit: '' };
  const parts = FORMATTED_AMOUNT.exec(cell);
  if (!parts) {
    const zero = ACCOUNTANTS_ZERO.exec(cell);
    return zero ? { digits: '0', unit: zero[1] ?? zero[2] } : undefined;
  }
  const [, outer, before = '', inner, digits, after, unit = '', last] = parts;
  const signs = outer + inner + after + last;
  if (!/^([-+−]?|\(\))$/.test(signs)) return undefined;
  return { digits: /^\+?$/.test(signs) ? digits : `-${digits}`, unit: before + unit };
}

/**
 * Whether the unit is a word such as kg. Such a cell counts as a number only if the rest of its column has the same
 * unit.
 */
export function isWord(unit: string): boolean {
  return /[\p{L}°℃℉]/u.test(unit) && !isCurrency(unit);
}

/** Whether a person would call the cell a number, whatever stands in the rest of its column. */
export function looksNumeric(cell: string): boolean {
  if (isPlain(cell, '.')) return true;
  const amount = amountOf(cell.replace(/^[<>] ?/, ''));
  return amount !== undefined && !isWord(amount.unit);
}

/** The cell without its thousands marks. */
export function ungroup(cell: string, mark: DecimalMark): string {
  const group = GROUPED[mark].exec(cell)?.[1];
  return group ? cell.replaceAll(group, '') : cell;
}
