import type { Node } from 'jsonc-parser';
import { show } from '../../errors.ts';
import { checkShape } from '../limits.ts';
import { isMissing, looksNumeric } from '../numbers.ts';
import type { Column } from '../table.ts';
import { MASKS } from './rows.ts';

export const childrenOf = (node: Node | undefined): Node[] => node?.children ?? [];
export const isValue = ({ type, value }: Node): boolean =>
  type === 'number' || type === 'null' || (type === 'string' && (looksNumeric(value) || isMissing(value)));

/** Gathers fields into columns. A field that a row lacks is a missing value. */
export class Gatherer {
  private readonly columns = new Map<string, Column>();
  readonly lines: number[] = [];
  /** The text of the row in hand. */
  private text = '';
  private readonly vectors = new Map<string, { length: number; line: number; fault?: string }>();

  constructor(private readonly rowCount: number) {}

  startRow(text: string, line: number): void {
    this.text = text;
    this.lines.push(line);
  }

  get line(): number {
    return this.lines[this.lines.length - 1];
  }

  /** Numbers keep their spelling, so that a long identifier is not rounded. */
  private cellOf({ type, value, offset, length }: Node): string {
    return type === 'string'
      ? value.trim()
      : this.text.slice(offset, offset + length).replace(MASKS.Infinity, 'Infinity');
  }

  put(name: string, node: Node, facts?: Partial<Column>): void {
    let column = this.columns.get(name);
    if (!column) {
      checkShape(this.rowCount, this.columns.size + 1, 'cells of text');
      column = { name, cells: new Array<string>(this.rowCount).fill(''), ...facts };
      this.columns.set(name, column);
    }
    const row = this.lines.length - 1;
    if (column.cells[row] !== '') column.fault ??= `line ${this.line} has the field ${show(name)} twice`;
    column.cells[row] = this.cellOf(node);
    if (node.type === 'number' && column.cells[row].includes('.')) column.literal = true;
  }

  /** Nested fields get dotted names, and each element of a list of numbers gets a column. */
  flatten(name: string, node: Node): void {
    const children = childrenOf(node);
    if (node.type === 'object') this.fields(node, (key) => `${name}.${key}`);
    else if (node.type !== 'array') this.put(name, node);
    else if (children.some(({ type }) => type === 'number') || children.every(isValue))
      this.vector(name, children);
    else this.put(name, node);
  }

  fields(object: Node | undefined, nameOf: (key: string) => string): void {
    for (const [key, value] of childrenOf(object).map(childrenOf)) this.flatten(nameOf(key.value), value);
  }

  private vector(name: string, elements: Node[]): void {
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
