// The two steps of reference sets, in turn: each cluster picks its most central rows, and each row joins the nearest
// set.

import type { Call } from '../../backend/call.ts';
import { equal } from '../../base/arrays.ts';
import { countSizes, groupsByFirstRow, membersOf, numberByFirstRow } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import { orderBy } from '../../base/sort.ts';
import type { Iterated, StepListener } from '../../base/types.ts';
import { kernelSums, sumTo } from '../../exact/pairs/length-sums.ts';
import { reportObjective, summableSpace } from '../../exact/pairs/summable.ts';
import type { Space } from '../../space/space.ts';
import { centralRows } from './central-rows.ts';
import { nearestSets } from './nearest-set.ts';
import { bestSeeding, type Seeding } from './seeding.ts';

export interface ReferenceSetsStep {
  /** From 1. */
  iteration: number;
  /** The new sets. `labels` assigns each row to the nearest of them, and `objective` is that assignment's. */
  sets: number[][];
  labels: Int32Array;
  objective: number;
}

type State = Omit<ReferenceSetsStep, 'iteration'>;

interface Settings {
  k: number;
  setSize: number;
  maxIterations: number;
  random: () => number;
  onStep?: StepListener<ReferenceSetsStep>;
}

interface Class {
  members: Int32Array;
  set: Int32Array;
}

/** Fills each class of fewer than `setSize` rows with the rows nearest its seed, taken from classes that have more. */
async function fillClasses(
  source: Space,
  start: Seeding,
  setSize: number,
  progress: Progress,
): Promise<Int32Array> {
  const { seeds, labels } = start;
  const sizes = countSizes(labels, seeds.length);
  for (const [group, seed] of seeds.entries()) {
    if (sizes[group] >= setSize) continue;
    for (const row of orderBy(Float64Array.from(labels, (_, row) => source.length(seed, row)))) {
      if (sizes[labels[row]] <= setSize) continue;
      sizes[labels[row]]--;
      labels[row] = group;
      if (++sizes[group] === setSize) break;
    }
    await progress.step(group / seeds.length);
  }
  return numberByFirstRow(labels, seeds.length).labels;
}

/** The classes with their sets. A class that has not changed keeps the set that it had `before`. */
async function chooseSets(
  source: Space,
  classes: Int32Array[],
  before: Class[],
  setSize: number,
  call: Call,
): Promise<Class[]> {
  const chosen: Class[] = [];
  for (const [i, members] of classes.entries()) {
    const stage = call.items(i, classes.length);
    const same = i < before.length && equal(before[i].members, members);
    chosen.push(same ? before[i] : { members, set: await centralRows(source, members, setSize, stage) });
  }
  return chosen;
}

async function sumOfMeans(
  source: Space,
  labels: Int32Array,
  classes: Class[],
  progress: Progress,
): Promise<number> {
  let sum = 0;
  for (let row = 0; row < labels.length; row++) {
    sum += sumTo(source, row, classes[labels[row]].set);
    if (row % 64 === 0 && progress.due) await progress.step();
  }
  return sum / classes[0].set.length;
}

/** Chooses each class's set and each row's class in turn, from a seeded start, until no label changes. */
export async function alternateSets(
  given: Space,
  { k, setSize, maxIterations, random, onStep }: Settings,
  call: Call,
): Promise<State & Iterated & { sizes: Int32Array }> {
  const { source, unit } = summableSpace(given);
  const { seeding, filling, iterating } = call.stages({ seeding: 3, filling: 1, iterating: 16 });
  const start = await bestSeeding(source, k, random, seeding);
  const count = start.seeds.length;
  const sums = kernelSums(source, call);
  let labels = await fillClasses(source, start, setSize, filling);
  let classes: Class[] = [];
  const state = async (): Promise<State> => ({
    sets: classes.map(({ set }) => Array.from(set)),
    labels: labels.slice(),
    objective: reportObjective(await sumOfMeans(source, labels, classes, call), unit),
  });

  let iterations = 0;
  let converged = false;
  // How many iterations there will be is unknown; most runs take a few.
  const done = (count: number): number => count / (count + 5);
  while (!converged && iterations < maxIterations) {
    const stage = iterating.part(done(iterations), done(++iterations));
    const { choosing, assigning } = stage.stages({ choosing: 9, assigning: 1 });
    const chosen = await chooseSets(source, membersOf(labels, count), classes, setSize, choosing);
    const sets = chosen.map(({ set }) => set);
    const next = await nearestSets(source, sums, sets, assigning);
    converged = equal(next, labels);
    // Clusters are renumbered at every step, so that a tie goes to the lowest cluster as numbered in the result.
    classes = Array.from(groupsByFirstRow(next, count), (group) => chosen[group]);
    labels = numberByFirstRow(next, count).labels;
    if (onStep) await onStep({ iteration: iterations, ...(await state()) });
  }
  return { ...(await state()), sizes: countSizes(labels, count), iterations, converged };
}
