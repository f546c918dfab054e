// Float32 has one scale for all rows, so a fill value, or timestamps in bursts, would leave it no digits for what is
// near. Methods that ask only about near rows close such gaps first: where a column has no value for a long way, all
// values above move down. That never lengthens a chord, and leaves those shorter than a closed gap as they were.

import type { Progress } from '../../base/progress.ts';
import { createRandom } from '../../base/random.ts';
import { Shortlist } from '../../base/shortlist.ts';
import { euclidean } from '../../space/euclidean.ts';
import type { Matrix } from '../../space/points.ts';
import { Space } from '../../space/space.ts';
import { Quantizer } from './quantizer.ts';

const [PROBES, FEWEST_SAMPLED, MOST_SAMPLED] = [15, 32, 1024];
/** A closed gap, in spacings; and the extent, in closed gaps, from which float32 needs the help. */
const [GAP, EXTENT] = [512, 128];

/** What kernels get of a space's rows. */
export interface Quantized {
  quantizer: Quantizer;
  vectors: Matrix;
}

/** The usual length from a row to its second nearest in a sample, equal rows aside. */
async function spacingOf(space: Space, progress: Progress): Promise<number> {
  const random = createRandom(0);
  const draw = (): number => Math.floor(random() * space.size);
  const sample = Int32Array.from(
    { length: Math.max(FEWEST_SAMPLED, Math.min(MOST_SAMPLED, space.size >> 4)) },
    draw,
  );
  const lengths = new Float64Array(PROBES);
  for (let turn = 0; turn < PROBES; turn++) {
    const probe = draw();
    const nearest = new Shortlist(2);
    for (const row of sample) {
      const length = space.length(probe, row);
      if (length > 0 && length < nearest.worst) nearest.offer(row, length);
    }
    lengths[turn] = nearest.worst;
    if (progress.due) await progress.step();
  }
  return lengths.sort()[PROBES >> 1];
}

/** Writes a column to `out`, with each of its gaps cut to `gap`. Tells whether it had a longer one. */
function closeColumn(
  { size, width, values }: Matrix,
  column: number,
  gap: number,
  out: Float64Array,
): boolean {
  const sorted = new Float64Array(size);
  let [low, high] = [Infinity, -Infinity];
  for (let row = 0, at = column; row < size; row++, at += width) {
    out[at] = sorted[row] = values[at];
    low = Math.min(low, values[at]);
    high = Math.max(high, values[at]);
  }
  if (high - low <= gap) return false;
  sorted.sort();
  // Each stretch between gaps: its first value, and where that goes.
  const [starts, places] = [[low], [0]];
  for (let i = 1; i < size; i++) {
    if (sorted[i] - sorted[i - 1] <= gap) continue;
    places.push(places[places.length - 1] + (sorted[i - 1] - starts[starts.length - 1]) + gap);
    starts.push(sorted[i]);
  }
  for (let at = column; at < values.length; at += width) {
    let stretch = 0;
    for (let step = 2 ** Math.floor(Math.log2(starts.length)); step >= 1; step >>= 1) {
      if (stretch + step < starts.length && starts[stretch + step] <= values[at]) stretch += step;
    }
    out[at] = places[stretch] + (values[at] - starts[stretch]);
  }
  return starts.length > 1;
}

/** A quantizer for questions about near rows, whose horizon is past `radius`. Gaps are closed only where that helps. */
export async function frameNeighborhoods(space: Space, progress: Progress, radius = 0): Promise<Quantized> {
  const { geometry, vectors } = space;
  const plain = { quantizer: new Quantizer(space), vectors };
  if (geometry.spherical || geometry.transform || geometry.fold) return plain;
  const gap = Math.max(GAP * (await spacingOf(space, progress)), 8 * radius);
  // Rounding must stay relative, and the closed columns finite.
  if (!(gap > 1e-280 && gap < 1e280 && plain.quantizer.extent > EXTENT * gap)) return plain;
  const values = new Float64Array(vectors.values.length);
  let closed = false;
  for (let c = 0; c < vectors.width; c++) {
    closed = closeColumn(vectors, c, gap, values) || closed;
    await progress.step();
  }
  if (!closed) return plain;
  const near = new Space(euclidean(vectors.width), { ...vectors, values, range: undefined });
  const quantizer = new Quantizer(near);
  return quantizer.limitTo(gap) ? { quantizer, vectors: near.vectors } : plain;
}
