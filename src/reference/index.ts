/** `forel/reference`: slow textbook versions of the methods in float64, against which the fast ones are tested. */

export { adjustedRand } from './adjusted-rand.ts';
export { limitedAssignment } from './assignment.ts';
export { type Dbscan, type DbscanOptions, dbscan } from './dbscan.ts';
export { type DistanceMatrix, distances } from './distances.ts';
export { type Forel, type ForelOptions, forel } from './forel.ts';
export { type ForelTree, type ForelTreeOptions, forelTree } from './forel-tree.ts';
export { type GaussianMixture, type GaussianMixtureOptions, gaussianMixture } from './gaussian-mixture.ts';
export { type Hdbscan, type HdbscanOptions, hdbscan } from './hdbscan.ts';
export { type Isodata, type IsodataOptions, isodata } from './isodata.ts';
export { type Kmeans, type KmeansOptions, kmeans } from './kmeans.ts';
export { type LeidenOptions, leiden } from './leiden.ts';
export { cutDendrogram, linkage } from './linkage.ts';
export { type Macqueen, type MacqueenOptions, macqueen } from './macqueen.ts';
export {
  type ReferenceSets,
  type ReferenceSetsOptions,
  referenceSets,
  representatives,
  silhouette,
  type Thorndike,
  type ThorndikeOptions,
  thorndike,
} from './mean-distances.ts';
export { type MinSum, type MinSumOptions, minSum } from './min-sum.ts';
export { nearestNeighbors } from './nearest-neighbors.ts';
export { type Pca, pca } from './pca.ts';
export { type Predictor, predict } from './predict.ts';
export { dualSpanningTree, spanningTree } from './spanning-tree.ts';
export { cappedLinkage, densityLinkage, thresholdClasses } from './thresholds.ts';
export { type Transfer, type TransferOptions, transfer } from './transfer.ts';
export { type Tree, type TreeCut, type TreeCutOptions, treeCut } from './tree-cut.ts';
