import { readMaxIterations, readSeed, rowCount, wholeNumber } from '../call/options.ts';
import { originOf } from '../call/origin.ts';
import type { Pace } from '../call/pace.ts';
import { invalid } from '../errors.ts';
import { type CallOptions, checkCallback, checkOptions, part, perform, type Run } from '../run.ts';
import { centralRows } from '../solvers/sums/central-rows.ts';
import { hostSums, kernelSums, membersOf, sumTo } from '../solvers/sums/length-sums.ts';
import { nearestSets } from '../solvers/sums/nearest-set.ts';
import { bestSeeding, type Seeding } from '../solvers/sums/seeding.ts';
import { reportObjective, summableLengths, summableSpace } from '../solvers/sums/summable.ts';
import { isCondensed, type Lengths, readCondensed } from '../space/condensed.ts';
import { readSpace, Space } from '../space/space.ts';
import { equal } from '../structures/arrays.ts';
import { countSizes, groupsByFirstRow, numberByFirstRow } from '../structures/labels.ts';
import { createRandom } from '../structures/random.ts';
import { orderBy } from '../structures/sort.ts';
import type { Clustering, Condensed, Iterated, Metric, Origin, Points, StepListener } from '../types.ts';

export interface ReferenceSetsStep {
  /** From 1. */
  iteration: number;
  /** The new sets, the classes that they attract, and the objective of that. */
  sets: number[][];
  labels: Int32Array;
  objective: number;
}

export interface ReferenceSetsOptions extends CallOptions {
  k: number;
  /** Rows in each set: by default 3, or fewer if there are under 3k rows. 1 gives k-medoids. */
  setSize?: number;
  maxIterations?: number;
  metric?: Metric;
  seed?: number;
  onStep?: StepListener<ReferenceSetsStep>;
}

export interface ReferenceSets extends Clustering, Iterated, Origin {
  /** Each cluster's reference rows, the most central first. */
  sets: number[][];
  /** Σ over rows of the mean length to their cluster's set. */
  objective: number;
}

interface Class {
  members: Int32Array;
  set: Int32Array;
}

function readSetSize(given: unknown, k: number, rows: number): number {
  const size = wholeNumber('setSize', given ?? Math.min(3, Math.floor(rows / k)), 1);
  if (k * size > rows) throw invalid(`${k} sets of setSize ${size} need ${k * size} rows, not ${rows}`);
  return size;
}

/** Gives each class that is too small for a set the rows nearest its seed, from classes with some to spare. */
async function fillClasses(
  source: Lengths,
  start: Seeding,
  setSize: number,
  pace: Pace,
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
    await pace.step(group / seeds.length);
  }
  return numberByFirstRow(labels, seeds.length).labels;
}

/** The classes with their sets. A class that has not changed keeps the set that it had `before`. */
async function chooseSets(
  source: Lengths,
  classes: Int32Array[],
  before: Class[],
  setSize: number,
  run: Run,
): Promise<Class[]> {
  const chosen: Class[] = [];
  for (const [i, members] of classes.entries()) {
    const stage = part(run, i / classes.length, (i + 1) / classes.length);
    const same = i < before.length && equal(before[i].members, members);
    chosen.push(same ? before[i] : { members, set: await centralRows(source, members, setSize, stage) });
  }
  return chosen;
}

async function sumOfMeans(
  source: Lengths,
  labels: Int32Array,
  classes: Class[],
  pace: Pace,
): Promise<number> {
  let sum = 0;
  for (let row = 0; row < labels.length; row++) {
    sum += sumTo(source, row, classes[labels[row]].set);
    if (row % 64 === 0 && pace.due) await pace.step();
  }
  return sum / classes[0].set.length;
}

/**
 * The method of reference sets: make each class's set its `setSize` rows of least summed length to the class, give
 * every other row to the set of least mean length, and repeat until no label changes. Both steps lower
 * Σ over rows x of the mean of d(x, s) over its set. There are fewer than `k` clusters when there are fewer
 * distinct rows.
 */
export async function referenceSets(
  input: Points | Condensed,
  options: ReferenceSetsOptions,
): Promise<ReferenceSets> {
  checkOptions('referenceSets', options, ['k', 'setSize', 'maxIterations', 'metric', 'seed', 'onStep']);
  const { onStep } = options;
  checkCallback('onStep', onStep);
  const given = isCondensed(input) ? readCondensed(input, options.metric) : readSpace(input, options.metric);
  const origin = originOf('referenceSets', options.metric);
  const k = rowCount('k', options.k, given.size);
  const setSize = readSetSize(options.setSize, k, given.size);
  const random = createRandom(readSeed(options.seed));
  const maxIterations = readMaxIterations(options.maxIterations);

  const cost = given instanceof Space ? (given.size * given.vectors.values.length) / k : 0;
  return perform(options, cost, async (run) => {
    const { source, unit } =
      given instanceof Space ? summableSpace(given) : await summableLengths(given, run.pace.part(0, 0.05));
    const start = await bestSeeding(source, k, random, part(run, 0.05, 0.15));
    const count = start.seeds.length;
    const sums = source instanceof Space ? kernelSums(source, run) : hostSums(source);
    let labels = await fillClasses(source, start, setSize, run.pace.part(0.15, 0.2));
    let classes: Class[] = [];
    const state = async (): Promise<Omit<ReferenceSetsStep, 'iteration'>> => ({
      sets: classes.map(({ set }) => Array.from(set)),
      labels: labels.slice(),
      objective: reportObjective(await sumOfMeans(source, labels, classes, run.pace), unit),
    });

    let iterations = 0;
    let converged = false;
    // How many iterations there will be is unknown; most runs take a few.
    const done = (count: number): number => (count + 1) / (count + 5);
    while (!converged && iterations < maxIterations) {
      const stage = part(run, done(iterations), done(++iterations));
      const chosen = await chooseSets(
        source,
        membersOf(labels, count),
        classes,
        setSize,
        part(stage, 0, 0.9),
      );
      const sets = chosen.map(({ set }) => set);
      const next = await nearestSets(source, sums, sets, stage.pace.part(0.9, 1));
      converged = equal(next, labels);
      // Numbering at every step makes ties go to the lowest cluster of the result.
      classes = Array.from(groupsByFirstRow(next, count), (group) => chosen[group]);
      labels = numberByFirstRow(next, count).labels;
      if (onStep) await onStep({ iteration: iterations, ...(await state()) });
    }
    return { ...origin, ...(await state()), sizes: countSizes(labels, count), iterations, converged };
  });
}
