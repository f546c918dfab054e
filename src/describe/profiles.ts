/** What sets each cluster apart, column by column. */

import type { ColumnScale } from '../model/model.ts';
import { measureSpread, type Spread, UNSCALED } from '../table/scale.ts';

/** One column of one cluster, in the file's units. */
export interface Trait extends Spread {
  /** How far the mean lies from that of all rows, in their standard deviations. */
  shift: number;
}

export interface Profiles {
  /** Each column over all rows, noise included. */
  overall: Spread[];
  /** By cluster, then by column. A cluster without rows has no traits. */
  clusters: Trait[][];
}

/** `members` lists each cluster's rows. `scaling` is what the points went through. */
export function profileClusters(
  { data, dimensions }: { data: Float64Array; dimensions: number },
  members: readonly Int32Array[],
  scaling?: readonly ColumnScale[],
): Profiles {
  const overall: Spread[] = [];
  const clusters = members.map((): Trait[] => []);
  for (let c = 0; c < dimensions; c++) {
    const { offset, unit } = scaling?.[c] ?? UNSCALED;
    const column = new Float64Array(data.length / dimensions).map(
      (_, row) => offset + unit * data[row * dimensions + c],
    );
    const all = measureSpread(column);
    overall.push(all);
    members.forEach((rows, cluster) => {
      if (rows.length === 0) return;
      const own = measureSpread(new Float64Array(rows.length).map((_, at) => column[rows[at]]));
      clusters[cluster].push({ ...own, shift: all.deviation && (own.mean - all.mean) / all.deviation });
    });
  }
  return { overall, clusters };
}

/** The `count` columns in which a cluster differs most from all rows, the most telling first. */
export function tellingColumns(traits: readonly Trait[], count: number): number[] {
  return traits
    .map((_, column) => column)
    .sort((a, b) => Math.abs(traits[b].shift) - Math.abs(traits[a].shift))
    .slice(0, count);
}
