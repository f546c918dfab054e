/** What `describe`, the command's summary and report, and the demo say of each cluster. */

import type { DecimalMark } from '../numbers.ts';
import type { Features } from '../prepare/features.ts';
import { type Table, tally } from '../table.ts';
import { phrasesFor, standingOut } from './descriptions.ts';
import { meanPhrase } from './phrases.ts';
import { placeFeatures, placeNames, positionPhrases, rowNames } from './places.ts';
import { type Profile, profileFeatures } from './profiles.ts';
import { centralPoints, describeTopic, type Topic, textBeside, topicsOf } from './topics.ts';
import { profileUnused } from './unused.ts';

export interface Survey {
  /** The profiles of the features (`used`) and of the table's other columns (`unused`). */
  used: Profile[];
  unused: Profile[];
  /** Each cluster's description. No two are the same. */
  descriptions: string[];
  /** Each cluster's topic, if the features are a vector and the table has a text column. */
  topics?: Topic[];
}

const MOST_PHRASES = 3;

/**
 * Describes clusters of places by a name from the table's text, their position, and what stands out in the other
 * columns. A cluster whose rows share no name gets the name of its most central row.
 */
function describePlaces(
  table: Table,
  features: Features,
  members: readonly Int32Array[],
  unused: Profile[],
): string[] | undefined {
  const place = placeFeatures(features);
  if (!place) return undefined;
  const positions = positionPhrases(place, features.rows, members);
  const names = placeNames(table, features, members);
  const nameOfRow = names.includes(undefined) ? rowNames(table, features) : undefined;
  const central = nameOfRow && centralPoints(features, members);
  return names.map((name, cluster) => {
    const rest = unused.filter(({ column }) => column !== name?.column);
    const more = standingOut(rest, cluster, MOST_PHRASES - 1).map((profile) => meanPhrase(profile, cluster));
    const example = !name && central && nameOfRow(features.rows[central[cluster][0]]);
    return [name?.phrase, positions[cluster], ...more, example && `includes “${example}”`]
      .filter(Boolean)
      .join('; ');
  });
}

/**
 * Describes other clusters by their topic or their features. A vector's elements mean little to a reader, so other
 * columns are preferred.
 */
function describeRows(
  members: readonly Int32Array[],
  { used, unused, topics }: Omit<Survey, 'descriptions'>,
  pointCount: number,
): string[] {
  const ofTopics = members.map((_, cluster) => topics && describeTopic(topics[cluster]));
  const rest = [...members.keys()].filter((cluster) => !ofTopics[cluster] && members[cluster].length > 0);
  const named = used.filter(({ column }) => column.vector === undefined);
  const preferred = [named, unused].find(({ length }) => length > 0) ?? used;
  const phrases = phrasesFor(rest, preferred, used, MOST_PHRASES);
  return ofTopics.map(
    (topic, cluster) =>
      topic ||
      phrases.get(cluster)?.join('; ') ||
      (members[cluster].length === pointCount ? 'all rows' : 'close to the average'),
  );
}

/**
 * Profiles and describes every cluster. `members` lists each cluster's points. `decimal` is the decimal mark, if the
 * user gave it.
 */
export function surveyOf(
  features: Features & { table: Table },
  members: readonly Int32Array[],
  decimal?: DecimalMark,
): Survey {
  const { table, rows } = features;
  const used = profileFeatures(features, members);
  const unused = profileUnused(table, features, members, decimal);
  const text = textBeside(table, features);
  const topics = text && topicsOf(text, rows, members, centralPoints(features, members));
  const worded = (
    describePlaces(table, features, members, unused) ??
    describeRows(members, { used, unused, topics }, rows.length)
  ).map((description, cluster) =>
    members[cluster].length > 0 ? description.replace(/\s+/g, ' ') : 'no rows',
  );
  // Identical descriptions get the cluster's number, to keep them distinct.
  const counts = new Map(tally(worded));
  const descriptions = worded.map((each, cluster) =>
    counts.get(each) === 1 ? each : `${each} (cluster ${cluster})`,
  );
  return { used, unused, descriptions, topics };
}
