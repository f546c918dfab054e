/** What a column's digits show of their decimal mark. 1,234 and 1.234 each mean two things. */
import { type DecimalMark, GROUPED, isPlain } from './numbers.ts';

export interface Evidence {
  /** The decimal mark that the cells leave no doubt of. */
  proven?: DecimalMark;
  /** The mark of the cells that read both ways, and the row that shows the doubt best. */
  open?: { mark: DecimalMark; row: number };
  /** Whether those cells stand among hundreds, as 7.853 does among 986 and 912. */
  likeThousands: boolean;
  /** Whether such a cell may be a slip for the proven mark, as 1.630 may among 7,5 and 2,25. */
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

/** `usual` is the decimal mark that goes with the file's delimiter. */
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
  const [open, strays] = [either[mark], decimal[mark]];
  const outnumber = !ungrouped && open.length >= Math.max(1, 4 * strays.length);
  const likeThousands =
    outnumber &&
    hundreds.size >= Math.max(Math.min(2, open.length), strays.length + 1) &&
    open.some((row) => /^\D?\d\d?[.,]/.test(cells[row]));
  // One slip, such as 1,23, must not make decimals of a column of thousands.
  const slips =
    likeThousands || (outnumber && mark !== usual && strays.length <= Math.max(1, open.length / 20));
  const votes = (each: DecimalMark): number => (slips && each === mark ? 0 : decimal[each].length);
  const proven = votes(',') > votes('.') ? ',' : votes('.') > 0 ? '.' : undefined;
  return {
    proven,
    open: open.length > 0 ? { mark, row: strays[0] ?? open[0] } : undefined,
    likeThousands,
    maySlip: proven !== undefined && !large,
  };
}
