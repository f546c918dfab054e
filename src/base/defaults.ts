// The options' fixed defaults. The methods apply them, and the command's help and the demo show them.
// They are separate exports, so that a bundler keeps only those in use.

export const seed = 0;
export const maxIterations = 300;
export const restarts = 10;
/** A large k-means stops when an iteration lowers its objective by less than this share. */
export const tolerance = 1e-4;
/** A mixture stops when an iteration gains less log-likelihood than this. Large mixtures use the looser value. */
export const mixtureTolerance = 1e-6;
export const largeMixtureTolerance = 1e-3;
export const minK = 2;
export const maxK = 10;
/** The greatest k to which a default range of k may be extended. */
export const farthestK = 100;
/** DBSCAN's least number of rows in a core row's neighbourhood. */
export const minPoints = 5;
/** HDBSCAN's least number of rows in a cluster. */
export const minClusterSize = 5;
export const neighbors = 5;
/** Neighbours per row, for `nearestNeighbors` and for maps. */
export const nearest = 15;
export const resolution = 1;
export const dimensions = 2;
export const minDistance = 0.1;
export const setSize = 3;
export const maxMerges = 2;
export const alpha = 1;
export const beta = 0.03;
export const r = 2;
export const s = -1;
