// ISODATA's splitting of wide clusters and merging of close ones.
import type { Progress } from '../../base/progress.ts';
import type { Space } from '../../space/space.ts';
import { blend } from './fitting.ts';
import type { Widest } from './shapes.ts';

function rowsOf(space: Space): Float64Array[] {
  const { size, width } = space.rows;
  const values = space.toArray();
  return Array.from({ length: size }, (_, i) => values.slice(i * width, (i + 1) * width));
}

function spaceOf(like: Space, rows: Float64Array[]): Space {
  return like.with(Float64Array.from(rows.flatMap((row) => [...row])));
}

/** Splits the chosen clusters into c ± s/2 on their widest axis. The lower half keeps the number. */
export function split(centers: Space, widest: Widest[], chosen: Int32Array): Space {
  const rows = rowsOf(centers);
  for (const group of chosen) {
    const { axis, deviation } = widest[group];
    const upper = rows[group].slice();
    rows[group][axis] = Math.max(-Number.MAX_VALUE, upper[axis] - deviation / 2);
    upper[axis] = Math.min(Number.MAX_VALUE, upper[axis] + deviation / 2);
    rows.push(upper);
  }
  return spaceOf(centers, rows);
}

/**
 * Merges up to `most` of the closest pairs under `limit` apart, each centre at most once. A merged centre keeps the
 * lower number.
 */
export async function merge(
  centers: Space,
  masses: Float64Array,
  limit: number,
  most: number,
  progress: Progress,
): Promise<Space> {
  const rows = rowsOf(centers);
  const used = new Uint8Array(centers.size);
  const gone = new Set<number>();
  while (gone.size < most) {
    let [least, low, high] = [limit, -1, -1];
    for (let a = 0; a < centers.size; a++) {
      for (let b = a + 1; !used[a] && b < centers.size; b++) {
        const length = used[b] ? Infinity : centers.length(a, b);
        if (length < least) [least, low, high] = [length, a, b];
      }
      if (progress.due) await progress.step();
    }
    if (low < 0) break;
    rows[low] = blend(rows[low], masses[low], rows[high], masses[high]);
    used[low] = used[high] = 1;
    gone.add(high);
  }
  return spaceOf(
    centers,
    rows.filter((_, group) => !gone.has(group)),
  );
}
