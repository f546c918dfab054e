import { profileClusters } from '../../../src/describe/profiles.ts';
import type { Outcome, Profile } from '../job/protocol.ts';
import type { Dataset } from './dataset.ts';

const LISTED_CLUSTERS = 20;
const LISTED_COLUMNS = 10;

/** The places of the `most` greatest scores, in their first order. */
function greatest(scores: ArrayLike<number>, most: number): number[] {
  return Array.from(scores, (_, at) => at)
    .sort((a, b) => scores[b] - scores[a])
    .slice(0, most)
    .sort((a, b) => a - b);
}

export function profileOf(
  { points, columns, scaling }: Dataset,
  { labels, sizes }: Outcome['result'],
): Profile {
  const listed = greatest(sizes, LISTED_CLUSTERS);
  const rows = new Map(listed.map((label): [number, number[]] => [label, []]));
  for (let row = 0; row < labels.length; row++) rows.get(labels[row])?.push(row);
  const members = Array.from(rows.values(), (list) => Int32Array.from(list));
  const { overall, clusters } = profileClusters(points, members, scaling);
  const explained = columns.map((_, column) =>
    clusters.reduce((sum, traits, at) => sum + members[at].length * (traits[column]?.shift ?? 0) ** 2, 0),
  );
  const telling = greatest(explained, LISTED_COLUMNS);
  return {
    columns: telling.map((column) => columns[column]),
    overall: telling.map((column) => overall[column]),
    clusters: listed.map((label, at) => ({
      label,
      traits: telling.flatMap((column) => clusters[at][column] ?? []),
    })),
  };
}
