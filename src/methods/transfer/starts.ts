import type { Call } from '../../backend/call.ts';
import { numberByFirstRow } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import { Quantizer } from '../../exact/filter/quantizer.ts';
import { NearestCenter } from '../../exact/settle/nearest-center.ts';
import { seedPartition } from '../../exact/settle/seeding.ts';
import { readSpace } from '../../space/space.ts';
import type { Balance } from './balance.ts';
import { coarsener } from './coarsen.ts';
import type { Problem } from './criterion.ts';
import { Factor } from './factor.ts';
import { Groups } from './groups.ts';

/** The starting labels of a restart, numbered by first row. */
export type Seeder = (restart: number, progress: Progress) => Promise<Int32Array>;

export interface Seeding {
  k: number;
  random: () => number;
  /** Whether every other start is drawn where the total scatter matrix is the identity. */
  whiten: boolean;
  /** If given, a start's clusters are merged to the number that is best under this criterion. */
  balance?: Balance;
}

/** The rows in coordinates where their total scatter matrix is the identity, or unchanged if it is singular. */
async function whitened(problem: Problem, progress: Progress): Promise<Problem> {
  const { size, width } = problem.space.vectors;
  const whole = await progress.through(
    Groups.of(problem.space, problem.quantizer, new Int32Array(size), 1, problem.masses),
  );
  const factor = await Factor.within(whole, width, progress);
  if (factor.dependentColumn() >= 0) return problem;
  const data = new Float64Array(size * width);
  for (let row = 0; row < size; row++) {
    if (row % 16 === 0 && progress.due) await progress.step();
    if (whole.massOf(row) === 0) continue;
    const gap = data.subarray(row * width, (row + 1) * width);
    whole.gap(row, 0, gap);
    factor.whiten(gap);
  }
  const space = readSpace({ data, dimensions: width }, 'euclidean');
  return { ...problem, space, quantizer: new Quantizer(space) };
}

/**
 * Draws k-means++ starts. With `whiten`, plain and whitened starts alternate: plain ones cut across long clusters,
 * and whitening can hide round clusters by amplifying noise.
 */
export function createSeeder(problem: Problem, { k, random, whiten, balance }: Seeding, call: Call): Seeder {
  const views: NearestCenter[] = [];
  const coarsen = balance && coarsener(problem, balance);
  return async (restart, progress) => {
    const view = whiten ? restart % 2 : 0;
    if (!views[view]) {
      const { space, quantizer } = view === 1 ? await whitened(problem, progress) : problem;
      views[view] = new NearestCenter(space, quantizer, k, call);
    }
    const cells = await seedPartition(views[view], k, problem.masses, random, progress);
    return numberByFirstRow(coarsen ? await coarsen(cells, k, progress) : cells, k).labels;
  };
}
