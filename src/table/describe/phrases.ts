/** The words for one variable in one cluster. `src/cli/results/earlier.ts` must recognise every form. */

import { isCurrency, isWord } from '../numbers.ts';
import { figure, percent } from './figures.ts';
import type { Profile } from './profiles.ts';

/** The least difference from the overall mean that sets a cluster apart, in standard deviations. */
export const LEAST_SHIFT = 0.3;

/** Formats a mean with its column's unit, or a share as a percentage. */
export function inUnits({ isShare, unit = '' }: Profile, value: number, step: number): string {
  if (isShare) return percent(value);
  const text = figure(value, step);
  if (isCurrency(unit) && /\p{Sc}/u.test(unit)) return text.replace(/^−?/, (sign) => sign + unit);
  return isWord(unit) || isCurrency(unit) ? `${text} ${unit}` : text + unit;
}

/** The precision of a figure. A tight cluster, with a small `deviation`, needs more digits than all rows. */
export function stepOf({ overall }: Profile, deviation = overall.deviation): number {
  return Math.max(Math.min(deviation, overall.deviation), overall.deviation / 1000) / 10;
}

/** Formats a share strictly between 0 and 1, never rounding it to 0% or 100%. */
function wholePercent(share: number): string {
  return `${Math.min(99, Math.max(1, Math.round(100 * share)))}%`;
}

/** "Contract is mostly Two year (81%)", or with more values "state is mostly TX (45%) or OK (20%)". */
export function categoryPhrase(name: string, shares: readonly [value: string, share: number][]): string {
  const [[first, firstShare]] = shares;
  if (firstShare === 0 || firstShare === 1) return `${name} is ${firstShare ? 'always' : 'never'} ${first}`;
  const total = shares.reduce((sum, [, share]) => sum + share, 0);
  const values = shares.map(([value, share]) => `${value} (${wholePercent(share)})`);
  const list = [values.slice(0, -1).join(', '), values.at(-1)].filter(Boolean).join(' or ');
  const adverb = total > 0.5 ? 'mostly ' : total >= 0.2 ? 'often ' : 'sometimes ';
  return `${name} is ${shares.length > 1 && total > 0.995 ? '' : adverb}${list}`;
}

/** What is said of the rows that have a flag: "are senior" for `senior` or `is_senior`, and "have car" for `has_car`. */
export function predicateOf(flag: string): string {
  const [, verb, rest] = /^([Ii]s|[Hh]as)(?:[_ ]|(?=[A-Z][a-z]))(.+)/.exec(flag) ?? [flag, 'is', flag];
  return `${verb.toLowerCase() === 'is' ? 'are' : 'have'} ${rest}`;
}

export function meanPhrase(profile: Profile, cluster: number): string {
  const { column, level, isShare, overall, stats } = profile;
  const { mean, shift, known } = stats[cluster];
  // "Always", "all" and their opposites would be untrue of the rows that have no value.
  const caveat = known < 1 && (mean === 0 || mean === 1) ? ' where known' : '';
  if (level !== undefined) return categoryPhrase(column.name, [[level, mean]]) + caveat;
  if (isShare) {
    const some = `${shift <= -LEAST_SHIFT ? 'only ' : ''}${wholePercent(mean)}`;
    return `${mean === 1 ? 'all' : mean === 0 ? 'none' : some} ${predicateOf(column.name)}${caveat}`;
  }
  const step = Math.min(overall.deviation, Math.abs(mean) || Infinity) / 10;
  return `${rankOf(shift)} ${column.name} (${inUnits(profile, mean, step)})`;
}

/** A measurement's mean and standard deviation, for clusters that differ in their spread. */
export function spreadPhrase(profile: Profile, cluster: number): string {
  const { mean, deviation, shift } = profile.stats[cluster];
  const step = stepOf(profile, deviation);
  return `${rankOf(shift)} ${profile.column.name} (${inUnits(profile, mean, step)} ± ${figure(deviation, step)})`;
}

function rankOf(shift: number): string {
  return shift >= LEAST_SHIFT ? 'high' : shift <= -LEAST_SHIFT ? 'low' : 'average';
}
