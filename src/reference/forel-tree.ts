import { invalid } from '../base/errors.ts';
import type { Clustering, Origin, Points } from '../base/types.ts';
import { type Forel, type ForelOptions, forel } from './forel.ts';
import { clustering, groupsOf, indexOfLeast } from './labels.ts';
import { readRows } from './rows.ts';
import { Sample } from './sample.ts';
import { spanningTree } from './spanning-tree.ts';
import { enumerateCuts, type TreeCut, type TreeCutOptions } from './tree-cut.ts';

export interface ForelTreeOptions extends ForelOptions, Omit<TreeCutOptions, 'criterion'> {}

export interface ForelTree
  extends Clustering,
    Origin,
    Pick<TreeCut, 'objective' | 'optimal' | 'minClusterSize'> {
  radius: number;
  spheres: Omit<Forel, 'backend' | keyof Origin>;
}

/**
 * Runs FOREL at the given radius, then `treeCut` on the spanning tree of the spheres' centres, with `minClusterSize`
 * counting the rows' weights. A row gets its sphere's label, and a sphere of zero weight that of the nearest sphere
 * with weight.
 */
export function forelTree(points: Points, options: ForelTreeOptions): ForelTree {
  const { k, radius } = options;
  const { weights, measure } = new Sample(points, options);
  const { backend, method, metric, ...spheres } = forel(points, options);
  const centers = readRows({
    data: spheres.centers,
    dimensions: spheres.centers.length / spheres.sizes.length,
  });
  const masses = centers.map(() => 0);
  for (const [row, sphere] of spheres.labels.entries()) masses[sphere] += weights[row];
  const vertices = centers.filter((_, sphere) => masses[sphere] > 0);
  if (vertices.length < k)
    throw invalid(`radius ${radius} leaves ${vertices.length} spheres, fewer than ${k}`);

  const heavy = masses.filter((mass) => mass > 0);
  const cut = enumerateCuts(spanningTree(vertices, { metric }), options, heavy);
  const vertexOf = centers.map((center, sphere) =>
    masses[sphere] > 0
      ? vertices.indexOf(center)
      : indexOfLeast(vertices.map((vertex) => measure.length(center, vertex))),
  );
  const labels = Array.from(spheres.labels, (sphere) => cut.labels[vertexOf[sphere]]);
  const { objective, optimal, minClusterSize } = cut;
  const clusters = clustering(labels, groupsOf(labels, 'by first row'));
  return { method: 'forelTree', metric, ...clusters, objective, optimal, minClusterSize, radius, spheres };
}
