// The sentence in which `cluster` explains its result.

import type { MethodName } from './candidates.ts';
import type { Judged } from './judge.ts';

export const TITLES: Readonly<Record<MethodName, string>> = {
  kmeans: 'k-means',
  gaussianMixture: 'a Gaussian mixture',
  leiden: 'Leiden communities',
  densityPeaks: 'peaks of density',
  treeCut: 'a cut of the spanning tree',
};

/** Above this separation times modularity, the gaps are described as clear. */
const CLEAR_GAPS = 0.2;

export function reasonFor({ method, backers, gaps }: Judged, k: number, asked: boolean): string {
  const others = backers.filter((other) => other !== method).map((other) => TITLES[other]);
  const listed = others.length > 1 ? `${others.slice(0, -1).join(', ')} and ${others.at(-1)}` : others[0];
  const start = `${asked ? 'Made' : 'Found'} ${k} clusters by ${TITLES[method]}`;
  const apart = gaps > CLEAR_GAPS ? 'there are clear gaps between them' : 'they lie close together';
  return `${start}; ${apart}, and ${listed ? `${listed} gave nearly the same` : 'this scored best among the methods’ different answers'}.`;
}

export function reasonForOne(split?: number): string {
  const found = 'Found one cluster: the rows cannot be told from one Gaussian or from uniform noise';
  return split ? `${found}; to split them anyway, try k = ${split}.` : `${found}.`;
}
