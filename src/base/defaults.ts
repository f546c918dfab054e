// The options' fixed defaults. The methods apply them, and the command's help and the demo show them.
// They are separate exports, so that a bundler keeps only those in use.

export const seed = 0;
export const maxIterations = 300;
export const restarts = 10;
/** Of a large k-means. */
export const tolerance = 1e-4;
/** Of a mixture, and of a large one. */
export const mixtureTolerance = 1e-6;
export const largeMixtureTolerance = 1e-3;
export const minK = 2;
export const maxK = 10;
/** How far a default range of k may grow. */
export const farthestK = 100;
/** Of DBSCAN. */
export const minPoints = 5;
/** Of HDBSCAN. */
export const minClusterSize = 5;
export const neighbors = 5;
/** Of `nearestNeighbors` and of a map. */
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
