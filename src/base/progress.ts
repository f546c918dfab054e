/** Milliseconds of work after which a call yields to the event loop. */
const SLICE_MS = 16;
/** About how many values `each` processes between two checks of the clock. */
const CHUNK_VALUES = 2 ** 16;

/** Resolves in a later task. Unlike a timer, a message is not throttled in a background tab. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/**
 * Work written as a generator that yields now and then. `atOnce` runs it without pausing, and `Progress.through` lets
 * the event loop run in between.
 */
export type Slices<T> = Generator<void, T>;

export function atOnce<T>(slices: Slices<T>): T {
  for (let next = slices.next(); ; next = slices.next()) if (next.done) return next.value;
}

interface Shared {
  signal?: AbortSignal;
  onProgress?: (fraction: number) => void;
  pausedAt: number;
  reported: number;
}

/**
 * A stage of one call. It reports its share of the call's progress, throws after an abort, and yields to the event loop.
 * It also carries the call's backend, so that a stage is all that a function must pass on.
 */
export class Progress<Backend = unknown> {
  readonly backend: Backend;
  private readonly shared: Shared;
  private readonly from: number;
  private readonly to: number;

  private constructor(backend: Backend, shared: Shared, from: number, to: number) {
    this.backend = backend;
    this.shared = shared;
    this.from = from;
    this.to = to;
  }

  static start(signal?: AbortSignal, onProgress?: (fraction: number) => void): Progress {
    return new Progress(undefined, { signal, onProgress, pausedAt: performance.now(), reported: -1 }, 0, 1);
  }

  /** The same stage, with the given backend. */
  on<Other>(backend: Other): Progress<Other> {
    return new Progress(backend, this.shared, this.from, this.to);
  }

  /** Splits this stage into named ones, which run in the order given. Each has its weight's share of the progress. */
  stages<Name extends string>(weights: Record<Name, number>): Record<Name, Progress<Backend>> {
    const total = Object.values<number>(weights).reduce((sum, weight) => sum + weight);
    const stages = {} as Record<Name, Progress<Backend>>;
    let done = 0;
    for (const name in weights) {
      const from = done / total;
      done += weights[name];
      stages[name] = this.part(from, done / total);
    }
    return stages;
  }

  /** The stage for `length` of `count` equal items, from the item `first` on. */
  items(first: number, count: number, length = 1): Progress<Backend> {
    return this.part(first / count, Math.min(1, (first + length) / count));
  }

  /** A stage whose progress stays at the fraction `done` of this one, for work of unknown length. */
  at(done: number): Progress<Backend> {
    return this.part(done, done);
  }

  /** The stage from the fraction `from` of this one to the fraction `to`. */
  part(from: number, to: number): Progress<Backend> {
    const span = this.to - this.from;
    return new Progress(this.backend, this.shared, this.from + from * span, this.from + to * span);
  }

  /** Whether it is time for a `step`. Lets a hot loop skip the cost of an `await`. */
  get due(): boolean {
    return performance.now() - this.shared.pausedAt > SLICE_MS;
  }

  /**
   * Calls `body` on successive ranges of `count` items, with a `step` between when one is due. `cost` is values per
   * item.
   */
  async each(count: number, cost: number, body: (first: number, end: number) => void): Promise<void> {
    const step = Math.ceil(CHUNK_VALUES / (cost + 1));
    for (let first = 0; first < count; first += step) {
      body(first, Math.min(count, first + step));
      if (this.due) await this.step();
    }
  }

  /** Runs `slices` to the end, with a `step` between two slices when one is due. */
  async through<T>(slices: Slices<T>): Promise<T> {
    for (let next = slices.next(); ; next = slices.next()) {
      if (next.done) return next.value;
      if (this.due) await this.step();
    }
  }

  /** Reports the share of this stage that is done, yields if that is due, and throws after an abort. */
  async step(done = 0): Promise<void> {
    const { shared } = this;
    const fraction = done >= 1 ? this.to : this.from + done * (this.to - this.from);
    if (fraction > shared.reported) {
      shared.reported = fraction;
      shared.onProgress?.(fraction);
    }
    if (this.due) {
      await nextTask();
      shared.pausedAt = performance.now();
    }
    shared.signal?.throwIfAborted();
  }
}
