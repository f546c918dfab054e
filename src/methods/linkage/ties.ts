import { everyNth } from '../../base/arrays.ts';
import type { Linkage } from './candidates.ts';

const [PROBES, SAMPLE] = [3, 256];
/** So few clusters are quick either way. */
const FEW = 64;
/** A kernel cannot part lengths that are closer than this share. */
const CLOSE = 1e-6;

/**
 * Whether a quarter of all pairs are about equally far apart, as on one-hot rows. Neither a short list nor a kernel
 * can then find a nearest cluster, and it is quicker to measure each pair once on the host.
 */
export function isTied(linkage: Linkage, roots: Int32Array): boolean {
  if (roots.length <= FEW) return false;
  // A sample shows so large a share.
  const [sample] = everyNth(roots, Math.ceil(roots.length / SAMPLE));
  const span = sample.length >> 2;
  let tied = 0;
  for (let probe = 0; probe < PROBES; probe++) {
    const root = roots[Math.floor(((probe + 0.5) * roots.length) / PROBES)];
    const lengths = Float64Array.from(sample, (other) =>
      other === root ? 0 : linkage.between(root, other),
    ).sort();
    // One far outlier ties with all, and so does a far group; but ties among near rows are the ones that cost.
    tied += Number(lengths.some((length, i) => i < span && lengths[i + span] <= length * (1 + CLOSE)));
  }
  return 2 * tied > PROBES;
}
