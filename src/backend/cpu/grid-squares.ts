import program from '../../../assembly/programs/grid.ts?wasm';
import type { Progress } from '../../base/progress.ts';
import type { GridJob } from '../contract.ts';
import { LANES, padded } from '../contract.ts';
import type { Core } from './core.ts';
import type { Machine } from './machine.ts';

/** Queries that share each stripe of targets while it is in the first-level cache. */
const QUERY_RUN = 64;

/** The CPU's `gridSquares`. Each core takes the next tile when it is free. */
export async function gridSquares(
  machine: Machine,
  { words, pairs, tiles }: GridJob,
  progress: Progress,
): Promise<void> {
  let done = 0;
  const work = async (core: Core): Promise<void> => {
    const code = await core.load<'gridSquares' | 'toStripes'>(program);
    for (const { queries, targets, take } of tiles) {
      const [height, width] = [queries.length / words, targets.length / words];
      const bytes = 4 * height * padded(width);
      const [rows, columns] = [core.put(queries), core.put(targets)];
      const [stripes, out] = [core.allocate(4 * padded(width) * words), core.allocate(bytes)];
      code.toStripes(columns, width, words, stripes);
      for (let first = 0; first < height; first += QUERY_RUN)
        code.gridSquares(
          rows,
          first,
          Math.min(height, first + QUERY_RUN),
          stripes,
          padded(width) / LANES,
          words,
          out,
        );
      take(await core.view(Int32Array, out, bytes));
      core.free(rows, columns, stripes, out);
      done += height * width;
      if (progress.due) await progress.step(done / pairs);
    }
  };
  await Promise.all((await machine.cores(2 * words * pairs, Infinity)).map(work));
  machine.work.pairs += pairs;
}
