import { surveyOf } from '../../../src/table/describe/survey.ts';
import { nameOf } from '../../../src/table/prepare/variables.ts';
import type { Outcome, Profile } from '../job/protocol.ts';
import type { Dataset } from './dataset.ts';

const LISTED_CLUSTERS = 24;
const LISTED_COLUMNS = 10;

/** The places of the `most` greatest scores, in their first order. */
function greatest(scores: ArrayLike<number>, most: number): number[] {
  return Array.from(scores, (_, at) => at)
    .sort((a, b) => scores[b] - scores[a])
    .slice(0, most)
    .sort((a, b) => a - b);
}

/** Describes the `most` largest clusters. */
export function profileOf(
  dataset: Dataset,
  { labels, sizes }: Outcome['result'],
  most = LISTED_CLUSTERS,
): Profile {
  const listed = greatest(sizes, most);
  const rows = new Map(listed.map((label): [number, number[]] => [label, []]));
  for (let row = 0; row < labels.length; row++) rows.get(labels[row])?.push(row);
  const members = Array.from(rows.values(), (list) => Int32Array.from(list));
  const { used: profiles, descriptions, topics } = surveyOf(dataset, members);
  const explained = profiles.map(({ stats }) =>
    stats.reduce((sum, { shift }, at) => sum + members[at].length * shift ** 2, 0),
  );
  const telling = greatest(explained, LISTED_COLUMNS).map((column) => profiles[column]);
  return {
    topics: topics !== undefined,
    columns: telling.map(nameOf),
    overall: telling.map(({ overall }) => overall),
    clusters: listed.map((label, at) => ({
      label,
      stats: telling.map(({ stats }) => stats[at]),
      description: descriptions[at],
    })),
  };
}
