/** The options' fixed defaults. The methods apply them, and the command's help and the demo show them. */
export const DEFAULTS = {
  seed: 0,
  maxIterations: 300,
  restarts: 10,
  /** Of a large k-means. */
  tolerance: 1e-4,
  minK: 2,
  maxK: 10,
  /** Of DBSCAN. */
  minPoints: 5,
  /** Of HDBSCAN. */
  minClusterSize: 5,
  neighbors: 5,
  setSize: 3,
  maxMerges: 2,
  alpha: 1,
  beta: 0.03,
  r: 2,
  s: -1,
} as const;
