/**
 * Keeps the `capacity` least (value, id) pairs, sorted. It inserts from the end, so nearly sorted input is quickest.
 */
export class Shortlist {
  readonly ids: Int32Array;
  readonly values: Float64Array;
  size = 0;

  constructor(capacity: number) {
    // One spare slot receives the pair that is pushed out of a full list.
    this.ids = new Int32Array(capacity + 1);
    this.values = new Float64Array(capacity + 1);
  }

  /** The greatest value in a full list, or Infinity while there is room. */
  get worst(): number {
    return this.size === this.ids.length - 1 ? this.values[this.size - 1] : Infinity;
  }

  offer(id: number, value: number): void {
    const { ids, values } = this;
    let slot = this.size;
    for (
      ;
      slot > 0 && (value < values[slot - 1] || (value === values[slot - 1] && id < ids[slot - 1]));
      slot--
    ) {
      ids[slot] = ids[slot - 1];
      values[slot] = values[slot - 1];
    }
    ids[slot] = id;
    values[slot] = value;
    if (this.size < ids.length - 1) this.size++;
  }
}
