import { everyNth } from '../../base/arrays.ts';
import type { Linkage } from './candidates.ts';

/** Clusters whose distances are tested for ties. */
const PROBES = 3;
/** The most clusters that each probe is measured to. */
const SAMPLE = 256;
/** Up to this many clusters the test is skipped, as every solver is quick. */
const MAX_UNTESTED = 64;
/** Lengths within this relative difference count as tied, because a float32 kernel cannot order them. */
const TIE_TOLERANCE = 1e-6;

/**
 * Whether a quarter of all pairs are about equally far apart, as on one-hot rows. Neither a short list nor a kernel
 * can then find a nearest cluster, and it is quicker to measure each pair once on the host.
 */
export function isTied(linkage: Linkage, roots: Int32Array): boolean {
  if (roots.length <= MAX_UNTESTED) return false;
  // A small sample is enough to detect a quarter of the pairs.
  const [sample] = everyNth(roots, Math.ceil(roots.length / SAMPLE));
  const span = sample.length >> 2;
  let tied = 0;
  for (let probe = 0; probe < PROBES; probe++) {
    const root = roots[Math.floor(((probe + 0.5) * roots.length) / PROBES)];
    const lengths = Float64Array.from(sample, (other) =>
      other === root ? 0 : linkage.between(root, other),
    ).sort();
    // Only a tie that starts among the nearest quarter counts. Distances to a far group also tie, but cost nothing.
    tied += Number(
      lengths.some((length, i) => i < span && lengths[i + span] <= length * (1 + TIE_TOLERANCE)),
    );
  }
  return 2 * tied > PROBES;
}
