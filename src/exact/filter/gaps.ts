// Closes wide empty gaps in the data before it is rounded to float32. One huge fill value, or timestamps in bursts,
// would otherwise leave too few digits to tell near rows apart. Where a column has a long empty interval, all values
// above it move down. That never lengthens a chord, and does not change chords shorter than a closed gap, so it suits
// methods that ask only about near rows.

import type { Progress } from '../../base/progress.ts';
import { createRandom } from '../../base/random.ts';
import { Shortlist } from '../../base/shortlist.ts';
import { euclidean } from '../../space/euclidean.ts';
import type { Matrix } from '../../space/points.ts';
import { Space } from '../../space/space.ts';
import { Quantizer } from './quantizer.ts';

/** Rows whose distance to a sample estimates the spacing. */
const PROBES = 15;
/** Limits on the size of that sample. */
const [MIN_SAMPLE, MAX_SAMPLE] = [32, 1024];
/** Gaps are shortened to this many times the spacing. */
const GAP_SPACINGS = 512;
/** Gaps are closed only if the data's extent is over this many closed gaps. Below that, float32 is precise enough. */
const MIN_EXTENT_GAPS = 128;

/** A space's vectors, with any gaps closed, and the quantizer that rounds them. */
export interface Quantized {
  quantizer: Quantizer;
  vectors: Matrix;
}

/** The spacing: the median length from a row to its second nearest in a sample, ignoring equal rows. */
async function spacingOf(space: Space, progress: Progress): Promise<number> {
  const random = createRandom(0);
  const draw = (): number => Math.floor(random() * space.size);
  const sample = Int32Array.from(
    { length: Math.max(MIN_SAMPLE, Math.min(MAX_SAMPLE, space.size >> 4)) },
    draw,
  );
  const lengths = new Float64Array(PROBES);
  for (let i = 0; i < PROBES; i++) {
    const probe = draw();
    const nearest = new Shortlist(2);
    for (const row of sample) {
      const length = space.length(probe, row);
      if (length > 0 && length < nearest.worst) nearest.offer(row, length);
    }
    lengths[i] = nearest.worst;
    if (progress.due) await progress.step();
  }
  return lengths.sort()[PROBES >> 1];
}

/** Writes a column to `out`, with every gap longer than `gap` shortened to it. Returns whether there was such a gap. */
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
  // For each run of values between gaps: its first value, before and after the move.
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

/**
 * A quantizer and vectors for searches among near rows, valid at least up to `radius`. Closes gaps where that helps.
 */
export async function frameNeighborhoods(space: Space, progress: Progress, radius = 0): Promise<Quantized> {
  const { geometry, vectors } = space;
  const plain = { quantizer: new Quantizer(space), vectors };
  if (geometry.spherical || geometry.transform || geometry.fold) return plain;
  const gap = Math.max(GAP_SPACINGS * (await spacingOf(space, progress)), 8 * radius);
  // The gap must be far from underflow, where rounding error is not relative, and from overflow.
  if (!(gap > 1e-280 && gap < 1e280 && plain.quantizer.extent > MIN_EXTENT_GAPS * gap)) return plain;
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
