// Estimates of a call's cost, from which 'auto' chooses a backend. Work on the host is left out, as it takes equally
// long with either. The unit of work is a *coordinate pair*: one dimension of one distance.

/** The overheads of a kind of job on a GPU, as counted on typical jobs. */
export interface Profile {
  /** Times that the host waits for an answer. */
  waits: number;
  /** Kernels that its first job compiles. */
  kernels: number;
}

export interface Cost {
  profile: Profile;
  /** About how many coordinate pairs the kernels compare. */
  pairs: number;
}

/** One pass over the pairs: lists of neighbours, a matrix, sums or labels. */
export const PASS: Profile = { waits: 4, kernels: 3 };
/** Borůvka's rounds, and searches that are repeated like them. */
export const TREE: Profile = { waits: 16, kernels: 6 };
/** Lists of neighbours that may be approximate, and the methods that build on them. */
export const GRAPH: Profile = { waits: 30, kernels: 4 };
/** Seeding, then a wait for each pass over the centres. */
export const CENTERS: Profile = { waits: 40, kernels: 6 };
export const SPHERES: Profile = { waits: 20, kernels: 3 };
/** Rounds of merges or moves, each on new distances. */
export const ROUNDS: Profile = { waits: 120, kernels: 7 };
/** `cluster`, which surveys a sample, labels all rows for each answer, and surveys three subsamples. */
export const CANDIDATES: Profile = { waits: 100, kernels: 10 };

export function costOf(profile: Profile, pairs: number): Cost {
  return { profile, pairs };
}
