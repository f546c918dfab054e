// Products with the scatter matrix Σ row·rowᵀ, for principal components. They need float64, so they run on the CPU
// whatever the call's backend.

import program from '../../../assembly/programs/images.ts?wasm';
import type { Progress } from '../../base/progress.ts';
import type { Code, Core } from './core.ts';
import { hostOf } from './machine.ts';
import type { Float64Rows } from './mixture-passes.ts';

/** Rows are summed in chunks whose size does not depend on the number of threads, so the rounding does not either. */
const MOST_CHUNKS = 16;
/** The fewest rows per chunk. */
const FEWEST_ROWS = 1024;
/** The most values that are copied to a core at once. */
const UPLOAD_VALUES = 2 ** 17;

interface Chunk {
  core: Core;
  code: Code<'addImages'>;
  size: number;
  rows: number;
}

export interface ScatterMatrix {
  /** Σ row·(row·v) for each vector v. */
  times(vectors: Float64Array[], progress: Progress): Promise<Float64Array[]>;
  release(): void;
}

/** Copies the rows to the cores. `cost` is that of all the products, in coordinate pairs. */
export async function scatterMatrix(
  backend: object,
  rows: Float64Rows,
  cost: number,
  progress: Progress,
): Promise<ScatterMatrix> {
  const width = rows.width + (rows.width % 2);
  const each = Math.ceil(Math.max(FEWEST_ROWS, rows.size / MOST_CHUNKS));
  const cores = await hostOf(backend).cores(cost, Math.ceil(rows.size / each));
  const pieceRows = Math.ceil(UPLOAD_VALUES / width);
  const piece = new Float64Array(pieceRows * width);
  const chunks: Chunk[] = [];
  for (let first = 0; first < rows.size; first += each) {
    const core = cores[chunks.length % cores.length];
    const size = Math.min(each, rows.size - first);
    const chunk: Chunk = {
      core,
      code: await core.load(program),
      size,
      rows: core.allocate(8 * size * width),
    };
    chunks.push(chunk);
    for (let from = 0; from < size; from += pieceRows) {
      const count = Math.min(pieceRows, size - from);
      for (let row = 0; row < count; row++) piece.set(rows.at(first + from + row), row * width);
      core.write(chunk.rows + 8 * from * width, piece.subarray(0, count * width));
      await Promise.all([core.read(0, 0), progress.step()]);
    }
  }

  return {
    async times(vectors, stage) {
      const count = vectors.length + (vectors.length % 2);
      const block = new Float64Array(count * width);
      for (const [i, vector] of vectors.entries()) block.set(vector, i * width);
      const parts: Float64Array[] = [];
      const sumOwn = async (own: Core): Promise<void> => {
        const step = Math.ceil(own.slice / (4 * block.length));
        for (const [at, { core, code, size, rows: address }] of chunks.entries()) {
          if (core !== own) continue;
          const [given, images] = [core.put(block), core.allocate(block.byteLength)];
          for (let from = 0; from < size; from += step) {
            code.addImages(
              address + 8 * from * width,
              Math.min(step, size - from),
              width,
              given,
              count,
              images,
            );
            parts[at] = (await core.view(Float64Array, images, block.byteLength)).slice();
            if (stage.due) await stage.step();
          }
          core.free(given, images);
        }
      };
      await Promise.all(cores.map(sumOwn));
      const sums = new Float64Array(block.length);
      for (const part of parts) for (let at = 0; at < sums.length; at++) sums[at] += part[at];
      return vectors.map((_, i) => sums.subarray(i * width, i * width + rows.width));
    },

    release() {
      for (const { core, rows: address } of chunks) core.free(address);
    },
  };
}
