/** A binary heap of numbers, with the least by `compare` on top. */
export class Heap {
  readonly items: number[] = [];
  private readonly compare: (a: number, b: number) => number;

  constructor(compare: (a: number, b: number) => number) {
    this.compare = compare;
  }

  push(item: number): void {
    const { items } = this;
    let slot = items.length;
    for (; slot > 0 && this.compare(item, items[(slot - 1) >> 1]) < 0; slot = (slot - 1) >> 1) {
      items[slot] = items[(slot - 1) >> 1];
    }
    items[slot] = item;
  }

  /** Removes the top. The heap must not be empty. */
  pop(): number {
    const { items } = this;
    const top = items[0];
    const item = items.pop() as number;
    if (items.length === 0) return top;
    let slot = 0;
    for (let child = 1; child < items.length; child = 2 * slot + 1) {
      if (child + 1 < items.length && this.compare(items[child + 1], items[child]) < 0) child++;
      if (this.compare(items[child], item) >= 0) break;
      items[slot] = items[child];
      slot = child;
    }
    items[slot] = item;
    return top;
  }
}
