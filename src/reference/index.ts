export { type DistanceMatrix, distances } from './distances.ts';
export { dualSpanningTree, spanningTree } from './spanning-tree.ts';
export { type Tree, type TreeCut, type TreeCutOptions, treeCut } from './tree-cut.ts';
