// The restarts of `transfer`: it improves each starting partition and keeps the best.
import type { Call } from '../../backend/call.ts';
import { where } from '../../base/arrays.ts';
import { renumber } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import type { Iterated, StepListener } from '../../base/types.ts';
import { NearestCenter } from '../../exact/settle/nearest-center.ts';
import { Means } from '../kmeans/means.ts';
import { type Clusters, numberClusters } from '../kmeans/partition.ts';
import { clearlyUnder, type Problem } from './criterion.ts';
import { descend, type MoveStep, type Report } from './descend.ts';
import { bestPartition } from './exhaustive.ts';
import { Groups } from './groups.ts';
import type { Rule } from './rules.ts';
import { createSeeder } from './starts.ts';

export interface Plan {
  k: number;
  /** Whether an exhaustive search may give any number of clusters. */
  anyCount: boolean;
  /** The first start. It is changed in place. */
  given?: Int32Array;
  /** Whether to search all partitions in place of moving rows. */
  exhaustive: boolean;
  restarts: number;
  maxIterations: number;
  random: () => number;
  onStep?: StepListener<MoveStep & { restart: number }>;
}

/** The clusters that have mass, with their centres. A row without mass joins the nearest. */
async function clustersOf(
  { space, quantizer, masses }: Problem,
  groups: Groups,
  keepOrder: boolean,
  call: Call,
): Promise<Clusters> {
  const means = new Means(space, masses);
  const filled = where(groups.size, (group) => groups.mass(group) > 0);
  const centers = means.centers(await call.through(means.totalsOf(groups.labels, groups.size)), filled);
  const labels = renumber(groups.labels, filled, groups.size);
  const idle = where(space.size, (row) => masses?.[row] === 0);
  if (idle.length > 0) {
    const found = await new NearestCenter(space.pick(idle), quantizer, centers.size, call).assign(
      centers,
      call,
    );
    for (const [i, row] of idle.entries()) labels[row] = found.labels[i];
  }
  return numberClusters(centers, labels, keepOrder);
}

/** Runs the moves from each start, and keeps the result of least score, the earliest on a tie. */
export async function bestOfStarts(
  problem: Problem,
  rule: Rule,
  plan: Plan,
  call: Call,
): Promise<Clusters & Report & Iterated> {
  const { k, given, exhaustive, restarts, maxIterations, random, onStep } = plan;
  const { balance, usesMatrix = false } = rule;
  const judge = rule.judge(problem);
  const seed = createSeeder(problem, { k, random, whiten: usesMatrix, balance }, call);
  const startOf = async (restart: number, progress: Progress): Promise<Int32Array> => {
    if (exhaustive) return bestPartition(problem, plan.anyCount ? undefined : k, rule.scorer, progress);
    return given && restart === 0 ? given : seed(restart, progress);
  };
  const regroup = (labels: Int32Array): Promise<Groups> => {
    const count = labels.reduce((most, label) => Math.max(most, label + 1), balance ? 0 : k);
    return call.through(Groups.of(problem.space, problem.quantizer, labels, count, problem.masses));
  };

  let best: { groups: Groups; score: number; iterated: Iterated } | undefined;
  let restart = 0;
  do {
    const { starting, scoring, moving } = call
      .items(restart, restarts)
      .stages({ starting: 1, scoring: exhaustive ? 0 : 1, moving: exhaustive ? 0 : 3 });
    const groups = await regroup(await startOf(restart, starting));
    const criterion = await judge(groups, scoring);
    const onMove = onStep && ((step: MoveStep): unknown => onStep({ restart, ...step }));
    const iterated = exhaustive
      ? { iterations: 0, converged: true }
      : await descend(criterion, maxIterations, moving, onMove);
    const score = criterion.score();
    if (!best || clearlyUnder(score, best.score)) best = { groups, score, iterated };
  } while (++restart < restarts);

  const { groups, iterated } = best;
  // Measured afresh, so that the objective does not carry the rounding of the moves.
  const report = (await judge(await regroup(groups.labels), call.at(1))).report();
  return { ...(await clustersOf(problem, groups, groups.labels === given, call)), ...report, ...iterated };
}
