// The passes of a Gaussian mixture. They need float64, so they run on the CPU whatever a call's backend.

import program from '../../../assembly/programs/mixture.ts?wasm';
import type { Progress } from '../../base/progress.ts';

import type { Code, Core } from './core.ts';
import { hostOf } from './machine.ts';

/** Rows are summed in chunks whose size does not depend on the number of threads, so the rounding does not either. */
const MOST_CHUNKS = 8;
/** The fewest rows per chunk. */
const FEWEST_ROWS = 2048;
/** Rows are stored in runs of this many, coordinate by coordinate, for SIMD. */
const RUN_ROWS = 8;

/** A mixture's components. A row's log-density in one is offset - |factor·(row - mean)|²/2. */
export interface Gaussians {
  /** Whether a factor is a lower triangle, row-major, or only a diagonal. */
  full: boolean;
  means: Float64Array;
  factors: Float64Array;
  offsets: Float64Array;
}

/**
 * A component's weighted sums, where gap = row - mean: Σ w, Σ w·gap and Σ w·gap·gapᵀ. The last has only its diagonal,
 * or its lower triangle if the factors are `full`.
 */
export interface Moments {
  mass: number;
  gap(row: number): number;
  square(row: number, column?: number): number;
}

export interface Float64Rows {
  size: number;
  width: number;
  at(row: number): ArrayLike<number>;
}

interface Chunk {
  core: Core;
  code: Code<'setMixture' | 'sumByLabels' | 'sumByMemberships'>;
  first: number;
  size: number;
  rows: number;
  masses: number;
}

/** A mixture's rows, held on the CPU's cores for repeated passes of expectation-maximisation. */
export class MixturePasses {
  private readonly width: number;
  private readonly chunks: Chunk[];

  private constructor(width: number, chunks: Chunk[]) {
    this.width = width;
    this.chunks = chunks;
  }

  /** Copies the rows to the cores. `cost` is that of all the passes, in coordinate pairs. */
  static async of(
    backend: object,
    rows: Float64Rows,
    masses: Float64Array | undefined,
    cost: number,
    progress: Progress,
  ): Promise<MixturePasses> {
    const { width } = rows;
    const each = RUN_ROWS * Math.ceil(Math.max(FEWEST_ROWS, rows.size / MOST_CHUNKS) / RUN_ROWS);
    const cores = await hostOf(backend).cores(cost, Math.ceil(rows.size / each));
    const chunks: Chunk[] = [];
    for (let first = 0; first < rows.size; first += each) {
      const core = cores[chunks.length % cores.length];
      const size = Math.min(each, rows.size - first);
      const runs = new Float64Array(RUN_ROWS * Math.ceil(size / RUN_ROWS) * width);
      await progress.each(size, 2 * width, (from, end) => {
        for (let row = from; row < end; row++) {
          const values = rows.at(first + row);
          for (let c = 0, to = (row - (row % RUN_ROWS)) * width + (row % RUN_ROWS); c < width; c++)
            runs[to + c * RUN_ROWS] = values[c];
        }
      });
      const own = new Float64Array(runs.length / width).fill(1, 0, size);
      if (masses) own.set(masses.subarray(first, first + size));
      chunks.push({
        core,
        code: await core.load(program),
        first,
        size,
        rows: await core.upload(runs, progress),
        masses: core.put(own),
      });
    }
    return new MixturePasses(width, chunks);
  }

  /**
   * One pass over the rows. Returns their log-likelihood and each component's moments, weighted by the rows'
   * memberships, or by hard `labels` if those are given. If `memberships` is given, it is filled, row-major, and no
   * moments are summed.
   */
  async pass(
    { full, means, factors, offsets }: Gaussians,
    progress: Progress,
    { labels, memberships }: { labels?: Int32Array; memberships?: Float64Array } = {},
  ): Promise<{ logLikelihood: number; moments: Moments[] }> {
    const { width, chunks } = this;
    const k = offsets.length;
    const each = 2 * (1 + width + (full ? (width * (width + 1)) / 2 : width));
    const parts: Float64Array[] = [];
    const sumChunk = async ({ core, code, first, size, rows, masses }: Chunk): Promise<Float64Array> => {
      const given = [means, factors, offsets].map((array) => core.put(array));
      const step = RUN_ROWS * Math.ceil(core.slice / (8 * RUN_ROWS * k * (each + 32)));
      const [room, sums] = [8 * RUN_ROWS * (width + k), 8 * (2 + k * each)].map((bytes) =>
        core.allocate(bytes),
      );
      const spare = labels
        ? core.put(labels.subarray(first, first + size))
        : core.allocate(memberships ? 8 * k * Math.min(step, size) : 0);
      for (let from = 0; from < size; from += step) {
        const end = Math.min(size, from + step);
        code.setMixture(width, k, Number(full), ...given, room);
        if (labels) code.sumByLabels(rows, masses, from, end, spare, sums);
        else code.sumByMemberships(rows, masses, from, end, memberships ? spare : 0, sums);
        if (memberships)
          memberships.set(await core.view(Float64Array, spare, 8 * k * (end - from)), k * (first + from));
        if (progress.due) await progress.step();
      }
      core.free(...given, room, sums, spare);
      return (await core.view(Float64Array, sums, 8 * (2 + k * each))).slice();
    };
    const sumOwn = async (core: Core): Promise<void> => {
      for (const [at, chunk] of chunks.entries()) if (chunk.core === core) parts[at] = await sumChunk(chunk);
    };
    await Promise.all([...new Set(chunks.map(({ core }) => core))].map(sumOwn));
    const all = new Float64Array(parts[0].length / 2);
    for (const part of parts)
      for (let at = 0; at < all.length; at++) all[at] += part[2 * at] + part[2 * at + 1];
    const moments = Array.from({ length: k }, (_, component) => {
      const own = all.subarray(1 + (component * each) / 2);
      const start = (r: number): number => 1 + r + (full ? (r * (r + 1)) / 2 : r);
      return {
        mass: own[0],
        gap: (r: number) => own[start(r)],
        square: (r: number, c = r) => own[start(r) + 1 + (full ? c : 0)],
      };
    });
    return { logLikelihood: all[0], moments };
  }

  release(): void {
    for (const { core, rows, masses } of this.chunks) core.free(rows, masses);
  }
}
