export type { Work } from './backend.ts';
export { type Context, type ContextOptions, createContext } from './context.ts';
export { ForelError, type ForelErrorCode } from './errors.ts';
export { adjustedRand } from './methods/adjusted-rand.ts';
export { type CappedLinkage, type CappedLinkageOptions, cappedLinkage } from './methods/capped-linkage.ts';
export { type Choice, type ChooseKOptions, chooseK } from './methods/choose-k.ts';
export { type CutDendrogramOptions, cutDendrogram, type Merges } from './methods/cut-dendrogram.ts';
export { type Dbscan, type DbscanOptions, dbscan } from './methods/dbscan.ts';
export {
  type DensityLinkage,
  type DensityLinkageOptions,
  densityLinkage,
} from './methods/density-linkage.ts';
export { type Distances, type DistancesOptions, distances } from './methods/distances.ts';
export { type Forel, type ForelOptions, type ForelStep, forel } from './methods/forel.ts';
export { type ForelTree, type ForelTreeOptions, forelTree } from './methods/forel-tree.ts';
export { type Hdbscan, type HdbscanOptions, hdbscan } from './methods/hdbscan.ts';
export { type Isodata, type IsodataOptions, isodata } from './methods/isodata.ts';
export { type Kmeans, type KmeansOptions, type KmeansStep, kmeans } from './methods/kmeans.ts';
export { type Dendrogram, type LinkageOptions, linkage } from './methods/linkage.ts';
export { type Macqueen, type MacqueenOptions, macqueen } from './methods/macqueen.ts';
export { type MinSum, type MinSumOptions, type MinSumStep, minSum } from './methods/min-sum.ts';
export { type Prediction, type PredictOptions, type Predictor, predict } from './methods/predict.ts';
export {
  type ReferenceSets,
  type ReferenceSetsOptions,
  type ReferenceSetsStep,
  referenceSets,
} from './methods/reference-sets.ts';
export { type RepresentativesOptions, representatives } from './methods/representatives.ts';
export { type Silhouette, type SilhouetteOptions, silhouette } from './methods/silhouette.ts';
export { type SpanningTreeOptions, spanningTree } from './methods/spanning-tree.ts';
export { type Thorndike, type ThorndikeOptions, type ThorndikeStep, thorndike } from './methods/thorndike.ts';
export {
  type ThresholdClasses,
  type ThresholdClassesOptions,
  thresholdClasses,
} from './methods/threshold-classes.ts';
export { type HierarchyNode, toHierarchy } from './methods/to-hierarchy.ts';
export { type Transfer, type TransferOptions, type TransferStep, transfer } from './methods/transfer.ts';
export { type TreeCut, type TreeCutOptions, treeCut } from './methods/tree-cut.ts';
export { loadModel, saveModel } from './model/format.ts';
export type { ModelExtras } from './model/from-result.ts';
export type { Model } from './model/model.ts';
export type { ColumnScale, Recipe } from './model/recipe.ts';
export type { CallOptions } from './run.ts';
export type { Tree } from './solvers/cut/read-tree.ts';
export type {
  Adapter,
  BackendName,
  Centered,
  Clustering,
  Condensed,
  Edges,
  Iterated,
  Metric,
  Origin,
  Points,
  SpanningTree,
  StepListener,
} from './types.ts';
