/** What the summary and the report tell of each cluster. */

import { pick } from '../../base/arrays.ts';
import { membersOf } from '../../base/labels.ts';
import { atOnce } from '../../base/progress.ts';
import { createRandom, shuffle } from '../../base/random.ts';
import type { Centered } from '../../base/types.ts';
import { type Context, representatives } from '../../index.ts';
import { Means } from '../../methods/kmeans/means.ts';
import { unlessPlain } from '../../space/geometry.ts';
import { readSpace, type Space } from '../../space/space.ts';
import { readWeights } from '../../space/weights.ts';
import type { Profile } from '../../table/describe/profiles.ts';
import { surveyOf } from '../../table/describe/survey.ts';
import type { Topic } from '../../table/describe/topics.ts';
import type { DecimalMark } from '../../table/numbers.ts';
import { inFileUnits } from '../../table/prepare/coordinates.ts';
import type { Input } from '../input/load.ts';
import type { Task } from '../process/task.ts';
import type { Described } from './notes.ts';

export interface Cluster {
  label: number;
  /** The indices of its points, which are not the file's row numbers. */
  members: Int32Array;
  /** The centre in the file's units. Absent for a cluster of zero weight. */
  center?: Float64Array;
  /** The indices of its most central points, the most central first. */
  central: number[];
  description: string;
  topic?: Topic;
  stability?: number;
}

export interface Overview {
  clusters: Cluster[];
  /** The profiles of the features (`used`) and of the file's other columns (`unused`). */
  used: Profile[];
  unused: Profile[];
}

const CENTRAL_ROWS = 5;
/**
 * The most pairs to compare when finding central rows: one cluster of about 63,000 rows, or ten of 20,000. That takes a
 * few seconds with up to `FULL_BUDGET_COLUMNS` columns; wider rows get fewer pairs.
 */
const MOST_PAIRS = 4e9;
const FULL_BUDGET_COLUMNS_X = 16;
const LEAST_SAMPLE = 1000;

/** The most rows of a cluster that may be compared with each other. */
function sampleSize(members: readonly Int32Array[], columns: number): number {
  const budget = MOST_PAIRS * Math.min(1, FULL_BUDGET_COLUMNS_X / columns);
  const pairs = (most: number): number =>
    members.reduce((sum, { length }) => sum + Math.min(length, most) ** 2, 0);
  let most = members.reduce((greatest, { length }) => Math.max(greatest, length), 0);
  while (most > LEAST_SAMPLE && pairs(most) > budget) most = Math.max(LEAST_SAMPLE, Math.floor(most * 0.9));
  return most;
}

async function findCentral(
  { points, metric, distances }: Input,
  labels: Int32Array,
  members: readonly Int32Array[],
  task: Task,
  context: Context,
): Promise<number[][]> {
  const most = sampleSize(members, points.dimensions);
  const large = members.filter(({ length }) => length > most);
  if (large.length > 0)
    task.say(`Took the central rows of each large cluster from ${most} random rows of it.`);
  const sampled = labels.slice();
  const random = createRandom(0);
  for (const rows of large) for (const row of shuffle(rows.slice(), random).subarray(most)) sampled[row] = -1;
  return representatives(distances ?? points, sampled, {
    count: CENTRAL_ROWS,
    metric: distances ? undefined : metric,
    context,
    signal: task.signal,
    onProgress: (fraction) => task.progress(fraction, 'finding central rows'),
  });
}

/** Centroids as the methods take them: by weight, and on the sphere where the metric has one. */
function centroids(
  space: Space,
  labels: Int32Array,
  count: number,
  weights?: Float64Array,
): (label: number, member: number) => Float64Array | undefined {
  const means = new Means(space, readWeights(weights, space.size)?.masses);
  const totals = atOnce(means.totalsOf(labels, count));
  return (label, member) =>
    means.mass(totals, label) > 0 ? means.centerRow(means.mean(totals, label), member) : undefined;
}

export async function surveyClusters(
  input: Input,
  { labels, sizes, centers, stability }: Described & Partial<Centered>,
  decimal: DecimalMark | undefined,
  task: Task,
  context: Context,
): Promise<Overview> {
  const { points, metric, weights } = input;
  const members = membersOf(labels, sizes.length);
  const central = await findCentral(input, labels, members, task, context);
  const centerOf = centers
    ? (label: number) => pick(centers, [label], points.dimensions)
    : centroids(readSpace(points, unlessPlain(metric)), labels, sizes.length, weights);
  const { used, unused, descriptions, topics } = surveyOf(input, members, decimal);
  const clusters = members.map((rows, label) => {
    const center = centerOf(label, rows[0]);
    return {
      label,
      members: rows,
      center: center && inFileUnits(input, center),
      central: central[label] ?? [],
      description: descriptions[label],
      topic: topics?.[label],
      stability: stability?.[label],
    };
  });
  return { clusters, used, unused };
}
