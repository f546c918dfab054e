/** Which variables describe each cluster: those that set it apart from all rows, then from clusters like it. */

import { extent, group as groupBy } from 'd3-array';
import { LEAST_SHIFT, meanPhrase, spreadPhrase } from './phrases.ts';
import { mostTelling, type Profile } from './profiles.ts';

/** A category's level describes a cluster only if at least this share of the cluster's rows have it. */
const LEAST_SHARE = 0.2;
/** A variable stands out in a cluster only if at least this share of the cluster's rows have a value. */
const LEAST_KNOWN = 0.5;

/** A cluster's description so far: a phrase for each variable that it mentions. */
interface Draft {
  cluster: number;
  phrases: Map<Profile, string>;
}

/** One way in which clusters can differ: a variable's mean, or its spread. */
interface Trait {
  /** The trait's value in a cluster, in standard deviations of all rows. */
  value(cluster: number): number;
  phrase(cluster: number): string;
  mention(draft: Draft): void;
}

/** The `most` variables in which a cluster differs most from all rows. */
export function standingOut(profiles: readonly Profile[], cluster: number, most: number): Profile[] {
  return mostTelling(profiles, cluster)
    .filter(({ level, stats }) => {
      const { mean, shift, known } = stats[cluster];
      if (known < LEAST_KNOWN) return false;
      return level === undefined
        ? Math.abs(shift) >= LEAST_SHIFT
        : shift >= LEAST_SHIFT && mean >= LEAST_SHARE;
    })
    .slice(0, most);
}

function traitsOf(profiles: readonly Profile[]): Trait[] {
  return profiles.flatMap((profile) => {
    const { column, level, isShare, overall, stats } = profile;
    const levels = level === undefined ? [] : profiles.filter((other) => other.column === column);
    // "Contract is mostly Two year" says more than "Contract is never One year".
    const profileToMention = (cluster: number): Profile =>
      levels.find((other) => other.stats[cluster].mean >= 0.5) ?? profile;
    const mean: Trait = {
      value: (cluster) => stats[cluster].shift,
      phrase: (cluster) => meanPhrase(profileToMention(cluster), cluster),
      mention({ cluster, phrases }) {
        if (!phrases.has(profileToMention(cluster)))
          phrases.set(profileToMention(cluster), mean.phrase(cluster));
      },
    };
    const spread: Trait = {
      // Halved, so that the spread is chosen only where the means hardly differ.
      value: (cluster) => stats[cluster].deviation / overall.deviation / 2 || 0,
      phrase: (cluster) => spreadPhrase(profile, cluster),
      mention: ({ cluster, phrases }) => phrases.set(profile, spread.phrase(cluster)),
    };
    const hasValues = (trait: Trait): Trait => ({
      ...trait,
      phrase: (cluster) => (Number.isNaN(stats[cluster].mean) ? '' : trait.phrase(cluster)),
      mention: (draft) => Number.isNaN(stats[draft.cluster].mean) || trait.mention(draft),
    });
    return (isShare ? [mean] : [mean, spread]).map(hasValues);
  });
}

/**
 * The trait whose range over the group is widest and above `least`, and the two halves into which its midpoint splits
 * the group.
 */
function widestSplit(group: Draft[], traits: Trait[], least: number): [Trait, Draft[][]] | undefined {
  const ranges = traits.map((trait) => {
    const [low, high] = extent(group, ({ cluster }) => trait.value(cluster)) as [number, number];
    return { trait, middle: low / 2 + high / 2, range: high - low };
  });
  for (const { trait, middle, range } of ranges.sort((a, b) => b.range - a.range)) {
    if (range <= least) return undefined;
    // Clusters with the same phrase stay on one side.
    const alike = [...groupBy(group, ({ cluster }) => trait.phrase(cluster)).values()];
    const isLow = ([{ cluster }]: Draft[]): boolean => trait.value(cluster) < middle;
    const halves = [alike.filter(isLow).flat(), alike.filter((each) => !isLow(each)).flat()];
    if (halves.every(({ length }) => length > 0)) return [trait, halves];
  }
  return undefined;
}

/**
 * Each cluster's phrases. It starts with the `most` of `preferred` that stand out. Clusters that then differ only in
 * their figures also mention the variable in which they differ most, and so on within each half of them. That
 * variable is one of `others` only if `preferred` has no clear difference.
 */
export function phrasesFor(
  clusters: readonly number[],
  preferred: readonly Profile[],
  others: readonly Profile[],
  most: number,
): Map<number, string[]> {
  const drafts = clusters.map((cluster): Draft => {
    const profiles = standingOut(preferred, cluster, most);
    return { cluster, phrases: new Map(profiles.map((each) => [each, meanPhrase(each, cluster)])) };
  });
  const numbers = new Map(preferred.map((profile, at) => [profile, at]));
  const gist = ({ cluster, phrases }: Draft): string =>
    Array.from(phrases.keys(), (each) => `${numbers.get(each)} ${each.stats[cluster].shift > 0}`)
      .sort()
      .join();
  const [clear, any] = [traitsOf(preferred), traitsOf([...new Set([...preferred, ...others])])];
  const groups = [...groupBy(drafts, gist).values()];
  for (const group of groups) {
    const split = group.length > 1 && (widestSplit(group, clear, LEAST_SHIFT) ?? widestSplit(group, any, 0));
    if (!split) continue;
    const [trait, halves] = split;
    for (const draft of group) trait.mention(draft);
    groups.push(...halves);
  }
  return new Map(drafts.map(({ cluster, phrases }) => [cluster, [...phrases.values()]]));
}
