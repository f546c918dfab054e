/**
 * What a column's cells show about its decimal mark. 1,234 and 1.234 are ambiguous: the mark may be for decimals or
 * thousands.
 */
import { type DecimalMark, GROUPED, isPlain } from './numbers.ts';

export interface Evidence {
  /** The decimal mark, if the cells prove it. */
  proven?: DecimalMark;
  /** The mark used in the ambiguous cells, and a row to quote in an error message. */
  open?: { mark: DecimalMark; row: number };
  /**
   * Whether the ambiguous cells look like thousands because three-digit integers occur too, as with 7.853 among 986 and
   * 912.
   */
  likeThousands: boolean;
  /** Whether an ambiguous cell may be a mistyped decimal, such as 1.630 among 7,5 and 2,25. */
  maySlip: boolean;
}

const MARKS = ['.', ','] as const;
const EITHER_WAY = /^[-+−]?[1-9]\d{0,2}[.,]\d{3}$/;

export function otherMark(mark: DecimalMark): DecimalMark {
  return mark === '.' ? ',' : '.';
}

/** The decimal mark of a cell that can be read only one way, such as 1,630.5 or 1,234,567. */
function groupedMark(cell: string): DecimalMark | undefined {
  return MARKS.find((mark) => {
    const [, group, more, decimals] = GROUPED[mark].exec(cell) ?? [];
    return decimals || (group === otherMark(mark) && (more || !EITHER_WAY.test(cell)));
  });
}

/** Gathers the evidence from a column's cells. `usual` is the decimal mark that goes with the file's delimiter. */
export function weighMarks(cells: readonly string[], usual: DecimalMark): Evidence {
  const either: Record<DecimalMark, number[]> = { '.': [], ',': [] };
  const decimal: Record<DecimalMark, number[]> = { '.': [], ',': [] };
  const hundreds = new Set<string>();
  let large = false;
  let ungrouped = false;
  for (const [row, cell] of cells.entries()) {
    const mark = cell.includes(',') ? ',' : '.';
    if (EITHER_WAY.test(cell)) {
      either[mark].push(row);
    } else if (isPlain(cell, mark)) {
      large ||= /^\D?\d{3}/.test(cell);
      ungrouped ||= /^\D?(\d{4}|0[.,]\d{3})/.test(cell);
      if (cell.includes(mark)) decimal[mark].push(row);
      else if (/^\D?\d{3}$/.test(cell)) hundreds.add(cell);
    } else {
      const proven = groupedMark(cell);
      if (proven) return { proven, likeThousands: false, maySlip: false };
    }
  }

  const mark = either[','].length > 0 ? ',' : '.';
  const [open, asDecimals] = [either[mark], decimal[mark]];
  const outnumber = !ungrouped && open.length >= Math.max(1, 4 * asDecimals.length);
  const likeThousands =
    outnumber &&
    hundreds.size >= Math.max(Math.min(2, open.length), asDecimals.length + 1) &&
    open.some((row) => /^\D?\d\d?[.,]/.test(cells[row]));
  // One typo, such as 1,23, must not cause a column of thousands to be read as decimals.
  const slips =
    likeThousands || (outnumber && mark !== usual && asDecimals.length <= Math.max(1, open.length / 20));
  const votes = (each: DecimalMark): number => (slips && each === mark ? 0 : decimal[each].length);
  const proven = votes(',') > votes('.') ? ',' : votes('.') > 0 ? '.' : undefined;
  return {
    proven,
    open: open.length > 0 ? { mark, row: asDecimals[0] ?? open[0] } : undefined,
    likeThousands,
    maySlip: proven !== undefined && !large,
  };
}
