export type { Work } from './backend.ts';
export type { CallOptions } from './call/run.ts';
export { type Context, type ContextOptions, createContext } from './context.ts';
export type { Tree } from './cut/read-tree.ts';
export { ForelError, type ForelErrorCode } from './errors.ts';
export { type Distances, type DistancesOptions, distances } from './methods/distances.ts';
export { type Forel, type ForelOptions, type ForelStep, forel } from './methods/forel.ts';
export { type ForelTree, type ForelTreeOptions, forelTree } from './methods/forel-tree.ts';
export { type Kmeans, type KmeansOptions, type KmeansStep, kmeans } from './methods/kmeans.ts';
export { type MinSum, type MinSumOptions, type MinSumStep, minSum } from './methods/min-sum.ts';
export { type Prediction, type PredictOptions, type Predictor, predict } from './methods/predict.ts';
export { type SpanningTreeOptions, spanningTree } from './methods/spanning-tree.ts';
export { type TreeCut, type TreeCutOptions, treeCut } from './methods/tree-cut.ts';
export type {
  Adapter,
  BackendName,
  Centered,
  Clustering,
  Edges,
  Iterated,
  Metric,
  Origin,
  Points,
  SpanningTree,
  StepListener,
} from './types.ts';
