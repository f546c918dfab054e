import type { Pace } from '../../call/pace.ts';
import type { Run } from '../../run.ts';
import { NearestCenter } from '../../settle/nearest-center.ts';
import { where } from '../../structures/arrays.ts';
import { renumber } from '../../structures/labels.ts';
import type { Iterated, StepListener } from '../../types.ts';
import { Groups } from '../centers/groups.ts';
import { Means } from '../centers/means.ts';
import { type Clusters, numberClusters } from '../centers/partition.ts';
import { clearlyUnder, type Problem } from './criterion.ts';
import { descend, type MoveStep, type Report } from './descend.ts';
import { bestPartition } from './exhaustive.ts';
import type { Rule } from './rules.ts';
import { createSeeder } from './starts.ts';

export interface Plan {
  k: number;
  /** Whether a full search may give any number of clusters. */
  anyCount: boolean;
  /** The first start. It is changed in place. */
  given?: Int32Array;
  /** Whether the one start is the best of all partitions, which no move can improve. */
  exhaustive: boolean;
  restarts: number;
  maxIterations: number;
  random: () => number;
  onStep?: StepListener<MoveStep & { restart: number }>;
}

/** The clusters that have mass, with their centres. A row without mass joins the nearest. */
async function clustersOf(
  { space, frame, masses }: Problem,
  groups: Groups,
  keepOrder: boolean,
  run: Run,
): Promise<Clusters> {
  const means = new Means(space, masses);
  const filled = where(groups.size, (group) => groups.mass(group) > 0);
  const centers = means.centers(means.totalsOf(groups.labels, groups.size), filled);
  const labels = renumber(groups.labels, filled, groups.size);
  const idle = where(space.size, (row) => masses?.[row] === 0);
  if (idle.length > 0) {
    const found = await new NearestCenter(space.pick(idle), frame, centers.size, run).assign(
      centers,
      run.pace,
    );
    for (const [i, row] of idle.entries()) labels[row] = found.labels[i];
  }
  return numberClusters(centers, labels, keepOrder);
}

/** Descends from each start under a rule, and keeps the first end of least score. */
export async function bestOfStarts(
  problem: Problem,
  rule: Rule,
  plan: Plan,
  run: Run,
): Promise<Clusters & Report & Iterated> {
  const { k, given, exhaustive, restarts, maxIterations, random, onStep } = plan;
  const { balance, usesMatrix = false } = rule;
  const judge = rule.judge(problem);
  const seed = createSeeder(problem, { k, random, whiten: usesMatrix, balance }, run);
  const startOf = async (restart: number, pace: Pace): Promise<Int32Array> => {
    if (exhaustive) return bestPartition(problem, plan.anyCount ? undefined : k, rule.scorer, pace);
    return given && restart === 0 ? given : seed(restart, pace);
  };
  const regroup = (labels: Int32Array): Groups => {
    const count = labels.reduce((most, label) => Math.max(most, label + 1), balance ? 0 : k);
    return new Groups(problem.space, problem.frame, labels, count, problem.masses);
  };

  let best: { groups: Groups; score: number; iterated: Iterated } | undefined;
  let restart = 0;
  do {
    const pace = run.pace.part(restart / restarts, (restart + 1) / restarts);
    const groups = regroup(await startOf(restart, pace.part(0, exhaustive ? 1 : 0.2)));
    const criterion = await judge(groups, pace.part(0.2, 0.4));
    const tell = onStep && ((step: MoveStep): unknown => onStep({ restart, ...step }));
    const iterated = exhaustive
      ? { iterations: 0, converged: true }
      : await descend(criterion, maxIterations, pace.part(0.4, 1), tell);
    const score = criterion.score();
    if (!best || clearlyUnder(score, best.score)) best = { groups, score, iterated };
  } while (++restart < restarts);

  const { groups, iterated } = best;
  // Measured afresh, so that the objective does not carry the rounding of the moves.
  const report = (await judge(regroup(groups.labels), run.pace.part(1, 1))).report();
  return { ...(await clustersOf(problem, groups, groups.labels === given, run)), ...report, ...iterated };
}
