/** What the user should know of a result, in words. */

import type { Clustering, Iterated } from '../../base/types.ts';
import type { Choice } from '../../index.ts';
import { alternativeTitle, SCORE_TITLES } from '../../methods/catalog/words.ts';
import type { Cluster } from '../../methods/cluster/cluster.ts';
import { counted } from '../../table/describe/figures.ts';
import type { Input } from '../input/load.ts';

/** A clustering, with the fields that only some methods give. */
export interface Described
  extends Clustering,
    Partial<Iterated>,
    Partial<Pick<Cluster, 'reason' | 'stability' | 'alternatives'>> {
  optimal?: boolean;
  radius?: number;
}

const MOST_SIZES_SHOWN = 20;

function listed(values: ArrayLike<number>, digits: number): string {
  const shown = Array.from(values)
    .slice(0, MOST_SIZES_SHOWN)
    .map((value) => value.toFixed(digits));
  return shown.join(', ') + (values.length > MOST_SIZES_SHOWN ? ', ...' : '');
}

/** Such as "152, 123, 67 rows, and 5 rows of noise (-1)". */
function listSizes({ sizes, labels }: Clustering): string {
  const noise = sizes.reduce((rest, size) => rest - size, labels.length);
  return `${listed(sizes, 0)} rows${noise > 0 ? `, and ${counted(noise, 'row')} of noise (-1)` : ''}`;
}

function describeSizes(result: Clustering, verb = 'Found'): string {
  const { length } = result.sizes;
  if (length === 0) return 'Found no cluster: every row is noise (-1).';
  return `${verb} ${counted(length, 'cluster')}, of ${listSizes(result)}.`;
}

/** The sentence on the clusters and their sizes. A `reason` already gives their number, so that is not repeated. */
function describeResult(result: Described, k?: number): string {
  const { reason, sizes, stability } = result;
  const firmness =
    stability && sizes.length > 1 ? `, and a stability of ${listed(stability, 2)} (1 is best)` : '';
  const found = reason
    ? `${reason} ${sizes.length === 1 ? 'It has' : 'They have'} ${listSizes(result)}${firmness}.`
    : describeSizes(result);
  if (k === undefined || k === sizes.length) return found;
  return `${found} That is ${sizes.length < k ? 'fewer' : 'more'} than the ${k} asked for.`;
}

/** One note on the alternatives that were not `taken`, if there are any. */
export function describeAlternatives({ alternatives = [] }: Described, taken?: number): string[] {
  const others = alternatives.flatMap((each, at) =>
    at + 1 === taken ? [] : `--alternative ${at + 1} gives ${alternativeTitle(each)}`,
  );
  return others.length > 0 ? [`${others.join('; ')}.`] : [];
}

export function describePrediction(labelled: Clustering): string {
  return describeSizes(labelled, "Put the rows in the model's");
}

export function describeChoice({
  k,
  score,
  tried,
  scores,
  structured,
}: Omit<Choice, 'result' | 'backend'>): string {
  const curve = Array.from(
    tried,
    (count, at) => `${count}: ${scores[at].toFixed(score === 'bic' ? 1 : 3)}`,
  ).join(', ');
  const doubt = structured
    ? ''
    : ' But one Gaussian, or uniform noise, would split as well: the rows may have no clusters.';
  return `Chose k = ${k}, which has the ${SCORE_TITLES[score]} (${curve}).${doubt}`;
}

/** The notes on a clustering. The last one states the result. */
export function describeClusters(
  result: Described,
  asked: { k?: number; radius?: number },
  { metric, recipe }: Input,
): string[] {
  const { radius, converged, optimal } = result;
  const notes: string[] = [];
  if (radius !== undefined && asked.radius === undefined) {
    const [words, unit] = recipe.scaling
      ? [' standard deviations', 'sd']
      : metric === 'haversine'
        ? [' metres', 'm']
        : ['', ''];
    notes.push(`Chose a radius of ${radius}${words}; --radius${unit && ` N${unit}`} sets another.`);
  }
  if (converged === false) notes.push('The run did not converge; --max-iterations lets it go on longer.');
  if (optimal === false)
    notes.push(
      'inertia' in result
        ? 'The clusters meet the limits on weight, but are not proven the best that do.'
        : 'The cut is the best one found, not proven optimal; --search-budget searches longer.',
    );
  return [...notes, describeResult(result, asked.k)];
}
