/** What the user should know of a result, in words. */

import type { Clustering, Iterated } from '../../base/types.ts';
import type { Choice } from '../../index.ts';
import { counted } from '../../table/describe/figures.ts';
import type { Input } from '../input/load.ts';

/** A clustering, with the fields that only some methods give. */
export interface Described extends Clustering, Partial<Iterated> {
  optimal?: boolean;
  radius?: number;
  reason?: string;
}

const MOST_SIZES_SHOWN = 20;

function describeSizes({ sizes, labels }: Clustering, verb = 'Found'): string {
  const noise = sizes.reduce((rest, size) => rest - size, labels.length);
  if (sizes.length === 0) return 'Found no cluster: every row is noise (-1).';
  const shown =
    sizes.slice(0, MOST_SIZES_SHOWN).join(', ') + (sizes.length > MOST_SIZES_SHOWN ? ', ...' : '');
  const rest = noise > 0 ? `, and ${counted(noise, 'row')} of noise (-1)` : '';
  return `${verb} ${counted(sizes.length, 'cluster')}, of ${shown} rows${rest}.`;
}

export function describePrediction(labelled: Clustering): string {
  return describeSizes(labelled, "Put the rows in the model's");
}

export function describeChoice({ k, tried, scores, structured }: Omit<Choice, 'result' | 'backend'>): string {
  const curve = Array.from(tried, (count, at) => `${count}: ${scores[at].toFixed(3)}`).join(', ');
  const doubt = structured
    ? ''
    : ' But one Gaussian, or uniform noise, would split as well: the rows may have no clusters.';
  return `Chose k = ${k}, which has the best mean silhouette (${curve}).${doubt}`;
}

export function describeClusters(
  result: Described,
  asked: { k?: number; radius?: number },
  { metric, recipe }: Input,
): string[] {
  const { sizes, radius, converged, optimal, reason } = result;
  const notes = [...(reason ? [reason] : []), describeSizes(result)];
  if (asked.k !== undefined && sizes.length !== asked.k) {
    notes.push(`That is ${sizes.length < asked.k ? 'fewer' : 'more'} than the ${asked.k} asked for.`);
  }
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
  return notes;
}
