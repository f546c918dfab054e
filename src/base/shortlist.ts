/** The `capacity` least of the (value, id) pairs offered, in order. Quick when they come nearly in order. */
export class Shortlist {
  readonly ids: Int32Array;
  readonly values: Float64Array;
  size = 0;

  constructor(capacity: number) {
    // The last slot takes whatever falls off the end.
    this.ids = new Int32Array(capacity + 1);
    this.values = new Float64Array(capacity + 1);
  }

  /** The value that a pair must not pass to get in. */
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
