import { type CallOptions, representatives } from 'forel';
import { everyNth } from '../../../src/base/arrays.ts';
import { describeCluster } from '../../../src/table/describe/descriptions.ts';
import { profileFeatures } from '../../../src/table/describe/profiles.ts';
import { describeTopic, type Topic, textBeside, topicsOf } from '../../../src/table/describe/topics.ts';
import { profileUnused } from '../../../src/table/describe/unused.ts';
import { nameOf } from '../../../src/table/prepare/variables.ts';
import type { Outcome, Profile } from '../job/protocol.ts';
import type { Dataset } from './dataset.ts';

const LISTED_CLUSTERS = 24;
/** A cluster's central texts are sought among this many of its rows. */
const COMPARED = 500;
const LISTED_COLUMNS = 10;

/** The places of the `most` greatest scores, in their first order. */
function greatest(scores: ArrayLike<number>, most: number): number[] {
  return Array.from(scores, (_, at) => at)
    .sort((a, b) => scores[b] - scores[a])
    .slice(0, most)
    .sort((a, b) => a - b);
}

/** The clusters' topics, if there is a text beside the vector. */
async function topicsAmong(
  dataset: Dataset,
  members: Int32Array[],
  call: CallOptions,
): Promise<Topic[] | undefined> {
  const { table, points, rows, metric } = dataset;
  const text = textBeside(table, dataset);
  if (!text || members.length === 0) return undefined;
  const sampled = new Int32Array(rows.length).fill(-1);
  for (const [at, own] of members.entries())
    for (const point of everyNth(own, Math.ceil(own.length / COMPARED))[0]) sampled[point] = at;
  return topicsOf(text, rows, members, await representatives(points, sampled, { ...call, metric }));
}

export async function profileOf(
  dataset: Dataset,
  { labels, sizes }: Outcome['result'],
  call: CallOptions,
): Promise<Profile> {
  const listed = greatest(sizes, LISTED_CLUSTERS);
  const rows = new Map(listed.map((label): [number, number[]] => [label, []]));
  for (let row = 0; row < labels.length; row++) rows.get(labels[row])?.push(row);
  const members = Array.from(rows.values(), (list) => Int32Array.from(list));
  const profiles = profileFeatures(dataset, members);
  const explained = profiles.map(({ stats }) =>
    stats.reduce((sum, { shift }, at) => sum + members[at].length * shift ** 2, 0),
  );
  const telling = greatest(explained, LISTED_COLUMNS).map((column) => profiles[column]);
  const topics = await topicsAmong(dataset, members, call);
  const unused = profileUnused(dataset.table, dataset, members);
  const describe = (at: number): string =>
    (topics && describeTopic(topics[at])) || describeCluster(profiles, unused, dataset.metric, at);
  return {
    topics: topics !== undefined,
    columns: telling.map(nameOf),
    overall: telling.map(({ overall }) => overall),
    clusters: listed.map((label, at) => ({
      label,
      stats: telling.map(({ stats }) => stats[at]),
      description: describe(at),
    })),
  };
}
