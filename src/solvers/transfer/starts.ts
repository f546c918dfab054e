import type { Pace } from '../../call/pace.ts';
import { Frame } from '../../filter/frame.ts';
import type { Run } from '../../run.ts';
import { NearestCenter } from '../../settle/nearest-center.ts';
import { seedPartition } from '../../settle/seeding.ts';
import { readSpace } from '../../space/space.ts';
import { numberByFirstRow } from '../../structures/labels.ts';
import { Groups } from '../centers/groups.ts';
import type { Balance } from './balance.ts';
import { coarsener } from './coarsen.ts';
import type { Problem } from './criterion.ts';
import { Factor } from './factor.ts';

/** The starting labels of a restart, numbered by first row. */
export type Seeder = (restart: number, pace: Pace) => Promise<Int32Array>;

export interface Seeding {
  k: number;
  random: () => number;
  /** Whether every other start is drawn where the total scatter matrix is the identity. */
  whiten: boolean;
  /** Merges a start's clusters for as long as this gains. */
  balance?: Balance;
}

/** The rows in coordinates where their total scatter matrix is the identity, if it is regular. */
async function whitened(problem: Problem, pace: Pace): Promise<Problem> {
  const { size, width } = problem.space.vectors;
  const whole = new Groups(problem.space, problem.frame, new Int32Array(size), 1, problem.masses);
  const factor = await Factor.within(whole, width, pace);
  if (factor.dependentColumn() >= 0) return problem;
  const data = new Float64Array(size * width);
  for (let row = 0; row < size; row++) {
    if (row % 16 === 0 && pace.due) await pace.step();
    if (whole.massOf(row) === 0) continue;
    const gap = data.subarray(row * width, (row + 1) * width);
    whole.gap(row, 0, gap);
    factor.whiten(gap);
  }
  const space = readSpace({ data, dimensions: width }, 'euclidean');
  return { ...problem, space, frame: new Frame(space) };
}

/** Plain starts cut across long clusters, and whitened ones drown round clusters in noise: hence both. */
export function createSeeder(problem: Problem, { k, random, whiten, balance }: Seeding, run: Run): Seeder {
  const views: NearestCenter[] = [];
  const coarsen = balance && coarsener(problem, balance);
  return async (restart, pace) => {
    const view = whiten ? restart % 2 : 0;
    if (!views[view]) {
      const { space, frame } = view === 1 ? await whitened(problem, pace) : problem;
      views[view] = new NearestCenter(space, frame, k, run);
    }
    const cells = await seedPartition(views[view], k, problem.masses, random, pace);
    return numberByFirstRow(coarsen ? await coarsen(cells, k, pace) : cells, k).labels;
  };
}
