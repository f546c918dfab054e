export { type DistanceMatrix, distances } from './distances.ts';
export { type Forel, type ForelOptions, forel } from './forel.ts';
export { type ForelTree, type ForelTreeOptions, forelTree } from './forel-tree.ts';
export { type Kmeans, type KmeansOptions, kmeans } from './kmeans.ts';
export { type MinSum, type MinSumOptions, minSum } from './min-sum.ts';
export { type Predictor, predict } from './predict.ts';
export { dualSpanningTree, spanningTree } from './spanning-tree.ts';
export { type Tree, type TreeCut, type TreeCutOptions, treeCut } from './tree-cut.ts';
