/** A cluster in a few words. */

import type { Metric } from '../../base/types.ts';
import { isCurrency, isWord } from '../numbers.ts';
import { figure, percent } from './figures.ts';
import { mostTelling, type Profile } from './profiles.ts';

const MOST_PHRASES = 3;
/** In standard deviations. A smaller difference does not set a cluster apart. */
const LEAST_SHIFT = 0.3;
/** A level that fewer of its rows have does not describe a cluster. */
const LEAST_SHARE = 0.2;

/** A mean with the unit that its cells had, or a level's share. */
export function inUnits({ level, unit = '' }: Profile, value: number, step: number): string {
  if (level !== undefined) return percent(value);
  const text = figure(value, step);
  if (isCurrency(unit) && /\p{Sc}/u.test(unit)) return text.replace(/^−?/, (sign) => sign + unit);
  return isWord(unit) || isCurrency(unit) ? `${text} ${unit}` : text + unit;
}

function phrase(profile: Profile, cluster: number): string {
  const { column, level, overall, stats } = profile;
  const { mean, shift } = stats[cluster];
  if (level !== undefined) return `${column.name}: ${level} (${Math.round(100 * mean)}%)`;
  const step = Math.min(overall.deviation, Math.abs(mean) || Infinity) / 10;
  return `${shift > 0 ? 'high' : 'low'} ${column.name} (${inUnits(profile, mean, step)})`;
}

/** By the features, unless they are a place or a vector, whose single coordinates tell a reader nothing. */
export function describeCluster(used: Profile[], unused: Profile[], metric: Metric, cluster: number): string {
  const place =
    metric === 'haversine'
      ? [`around ${used.map(({ stats }) => figure(stats[cluster].mean, 0.01)).join(', ')}`]
      : [];
  const named = used.filter(({ column }) => column.vector === undefined);
  const profiles = place.length > 0 ? unused : [named, unused, used].find(({ length }) => length > 0);
  const phrases = mostTelling(profiles ?? [], cluster)
    .filter(({ level, stats }) => {
      const { mean, shift } = stats[cluster];
      return level === undefined
        ? Math.abs(shift) >= LEAST_SHIFT
        : shift >= LEAST_SHIFT && mean >= LEAST_SHARE;
    })
    .slice(0, MOST_PHRASES)
    .map((profile) => phrase(profile, cluster));
  return [...place, ...phrases].join('; ') || 'close to the average';
}
