export type { CallOptions } from './backend/call.ts';
export { type Context, type ContextOptions, createContext } from './backend/context.ts';
export type { Work } from './backend/contract.ts';
export { ForelError, type ForelErrorCode } from './base/errors.ts';
export type {
  Adapter,
  BackendName,
  Centered,
  Clustering,
  Computed,
  Condensed,
  Edges,
  Iterated,
  Metric,
  Origin,
  Points,
  SpanningTree,
  StepListener,
} from './base/types.ts';
export { type Isodata, type IsodataOptions, isodata } from './methods/adaptive/isodata.ts';
export { type Macqueen, type MacqueenOptions, macqueen } from './methods/adaptive/macqueen.ts';
export {
  type CappedLinkage,
  type CappedLinkageOptions,
  cappedLinkage,
} from './methods/capped/capped-linkage.ts';
export { type Choice, type ChooseKOptions, chooseK } from './methods/choose-k/choose-k.ts';
export { type Alternative, type Cluster, type ClusterOptions, cluster } from './methods/cluster/cluster.ts';
export { type Dbscan, type DbscanOptions, dbscan } from './methods/density/dbscan.ts';
export { type Hdbscan, type HdbscanOptions, hdbscan } from './methods/density/hdbscan.ts';
export { type Forel, type ForelOptions, type ForelStep, forel } from './methods/forel/forel.ts';
export { type ForelTree, type ForelTreeOptions, forelTree } from './methods/forel/forel-tree.ts';
export { type Kmeans, type KmeansOptions, type KmeansStep, kmeans } from './methods/kmeans/kmeans.ts';
export { type Leiden, type LeidenOptions, leiden } from './methods/leiden/leiden.ts';
export { type CutDendrogramOptions, cutDendrogram, type Merges } from './methods/linkage/cut-dendrogram.ts';
export { type Dendrogram, type LinkageOptions, linkage } from './methods/linkage/linkage.ts';
export { type HierarchyNode, toHierarchy } from './methods/linkage/to-hierarchy.ts';
export { type Pca, type PcaOptions, pca } from './methods/map/pca.ts';
export { type Transformed, type TransformOptions, transform } from './methods/map/transform.ts';
export { type Umap, type UmapOptions, type UmapStep, umap } from './methods/map/umap.ts';
export {
  type ReferenceSets,
  type ReferenceSetsOptions,
  type ReferenceSetsStep,
  referenceSets,
} from './methods/mean-distances/reference-sets.ts';
export { type RepresentativesOptions, representatives } from './methods/mean-distances/representatives.ts';
export { type Silhouette, type SilhouetteOptions, silhouette } from './methods/mean-distances/silhouette.ts';
export {
  type Thorndike,
  type ThorndikeOptions,
  type ThorndikeStep,
  thorndike,
} from './methods/mean-distances/thorndike.ts';
export { adjustedRand } from './methods/measures/adjusted-rand.ts';
export { type Distances, type DistancesOptions, distances } from './methods/measures/distances.ts';
export {
  type NearestNeighbors,
  type NearestNeighborsOptions,
  nearestNeighbors,
} from './methods/measures/nearest-neighbors.ts';
export {
  type GaussianMixture,
  type GaussianMixtureOptions,
  gaussianMixture,
} from './methods/mixture/gaussian-mixture.ts';
export {
  type DensityLinkage,
  type DensityLinkageOptions,
  densityLinkage,
} from './methods/thresholds/density-linkage.ts';
export {
  type ThresholdClasses,
  type ThresholdClassesOptions,
  thresholdClasses,
} from './methods/thresholds/threshold-classes.ts';
export { type MinSum, type MinSumOptions, type MinSumStep, minSum } from './methods/transfer/min-sum.ts';
export {
  type Transfer,
  type TransferOptions,
  type TransferStep,
  transfer,
} from './methods/transfer/transfer.ts';
export type { Tree } from './methods/tree-cut/read-tree.ts';
export { type SpanningTreeOptions, spanningTree } from './methods/tree-cut/spanning-tree.ts';
export { type TreeCut, type TreeCutOptions, treeCut } from './methods/tree-cut/tree-cut.ts';
export { loadModel, saveModel } from './model/format.ts';
export type { ModelExtras } from './model/from-result.ts';
export type { Model } from './model/model.ts';
export { type Prediction, type PredictOptions, type Predictor, predict } from './model/predict.ts';
export type { ColumnScale, Recipe } from './model/recipe.ts';
