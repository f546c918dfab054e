import type { Algorithm } from './film.ts';

interface Description {
  title: string;
  about: string;
  /** The library's functions that it calls. */
  calls: string;
}

export const ALGORITHMS: Record<Algorithm, Description> = {
  forel: {
    title: 'FOREL: a rolling sphere',
    about:
      'A sphere moves to the centroid of the free points inside it until they stop changing; they then leave as a cluster. Its sum of R² − d² rises at every move, even when it loses points; d is a point’s distance from its centre.',
    calls: 'forel',
  },
  tree: {
    title: 'Kruskal’s tree and its cut',
    about:
      'The shortest edges that close no loop make a tree. It is then cut where F is least: the sum of the pieces’ mean edge lengths, less the lengths removed. No piece may have under a fifth of an equal share of the points, or a cut would only trim strays.',
    calls: 'spanningTree and treeCut',
  },
  kmeans: {
    title: 'Problem 4: k-means',
    about:
      'Centres move to the centroids of their groups, and points join the nearest centre, in turn. The sum of squared distances falls until no point changes its group; d is a point’s distance from its centre. Blekher and Kelbert’s article numbers this Problem 4.',
    calls: 'kmeans',
  },
  minSum: {
    title: 'Problem 5: one point at a time',
    about:
      'Each point in turn moves to the group to which its squared distances sum least. That lowers the sum over all pairs within groups, and favours groups of equal size; d is the distance between two points. Blekher and Kelbert’s article numbers this Problem 5.',
    calls: 'minSum',
  },
};
