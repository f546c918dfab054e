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

/** Such as "152, 123, 67 rows, and 5 rows of noise (-1)". */
function listSizes({ sizes, labels }: Clustering): string {
  const noise = sizes.reduce((rest, size) => rest - size, labels.length);
  const shown =
    sizes.slice(0, MOST_SIZES_SHOWN).join(', ') + (sizes.length > MOST_SIZES_SHOWN ? ', ...' : '');
  return `${shown} rows${noise > 0 ? `, and ${counted(noise, 'row')} of noise (-1)` : ''}`;
}

function describeSizes(result: Clustering, verb = 'Found'): string {
  const { length } = result.sizes;
  if (length === 0) return 'Found no cluster: every row is noise (-1).';
  return `${verb} ${counted(length, 'cluster')}, of ${listSizes(result)}.`;
}

/** A `reason` has already said how many clusters there are. */
function describeResult(result: Described, k?: number): string {
  const { reason, sizes } = result;
  const found = reason
    ? `${reason} ${sizes.length === 1 ? 'It has' : 'They have'} ${listSizes(result)}.`
    : describeSizes(result);
  if (k === undefined || k === sizes.length) return found;
  return `${found} That is ${sizes.length < k ? 'fewer' : 'more'} than the ${k} asked for.`;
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

/** The result is the last note. */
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
