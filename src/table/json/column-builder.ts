import { show } from '../../base/errors.ts';
import { checkShape } from '../limits.ts';
import { isMissing, looksNumeric } from '../numbers.ts';
import type { Column } from '../table.ts';
import type { Value } from './scan.ts';

export const isNumeric = ({ cell }: Value): boolean => looksNumeric(cell) || isMissing(cell);

/** Gathers fields into columns. A field that a row lacks is a missing value. */
export class ColumnBuilder {
  private readonly columns = new Map<string, Column>();
  readonly lines: number[] = [];
  private readonly vectors = new Map<string, { length: number; line: number; fault?: string }>();

  constructor(private readonly rowCount: number) {}

  get line(): number {
    return this.lines[this.lines.length - 1];
  }

  put(name: string, { cell, type }: Value, facts?: Partial<Column>): void {
    let column = this.columns.get(name);
    if (!column) {
      checkShape(this.rowCount, this.columns.size + 1, 'cells of text');
      column = { name, cells: new Array<string>(this.rowCount).fill(''), ...facts };
      this.columns.set(name, column);
    }
    const row = this.lines.length - 1;
    if (column.cells[row] !== '') column.fault ??= `line ${this.line} has the field ${show(name)} twice`;
    column.cells[row] = cell;
    if (type === 'number' && cell.includes('.')) column.literal = true;
  }

  /** Adds a field to the current row. Each element of a list of numbers gets its own column. */
  add(name: string, value: Value): void {
    const { elements } = value;
    if (elements?.some(({ type }) => type === 'number') || elements?.every(isNumeric))
      this.vector(name, elements);
    else this.put(name, value);
  }

  private vector(name: string, elements: Value[]): void {
    const { length } = elements;
    if (length === 0) return;
    const first = this.vectors.get(name) ?? { length, line: this.line };
    this.vectors.set(name, first);
    if (first.length !== length) {
      first.fault ??= `line ${this.line} has ${length} value(s) in ${show(name)}, but line ${first.line} has ${first.length}`;
    }
    for (let i = 0; i < Math.min(length, first.length); i++)
      this.put(`${name}[${i}]`, elements[i], { vector: name });
  }

  finish(): Column[] {
    for (const [name, vector] of this.vectors) {
      // A null in a vector's place is a missing value, and anything else is a mistake.
      const cells = this.columns.get(name)?.cells ?? [];
      const row = cells.findIndex((cell) => !isMissing(cell));
      if (row >= 0) vector.fault ??= `line ${this.lines[row]} has no list of numbers in ${show(name)}`;
      this.columns.delete(name);
    }
    const columns = [...this.columns.values()];
    for (const column of columns) {
      if (column.vector !== undefined) column.fault ??= this.vectors.get(column.vector)?.fault;
    }
    return columns;
  }
}
