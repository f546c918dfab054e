// Numbers that the host and the kernels must agree on. AssemblyScript imports this file too, so it holds only plain
// constants. A shader writes `$NAME`, which the build replaces.

/** The group number that hides a target, or a box of targets, from every query of a search. */
export const ABSENT = -1;
/** The group number of a query that is not one of the targets, so that no target is in its group. */
export const OUTSIDE = 0x7fffffff;
/** A search key greater than every real one. It stands in for infinity, which WGSL need not support. */
export const FAR = 1e38;
/**
 * The base that packs two centres into one verdict. When the error bound leaves only centres a and b as a point's
 * possible nearest, and both are under `PAIR`, the verdict is -2 - (a·`PAIR` + b).
 */
export const PAIR = 1 << 15;
/** A point's D² before any centre is chosen: greater than every squared distance in a `Seeding`. */
export const UNSEEDED = 1 << 29;
/** The CPU's 16-bit copies of points lie in a ball of this radius, so that no squared distance overflows 32 bits. */
export const COARSE_RADIUS = 22000;
/** The most points in one batch of the CPU's search for nearest centres. */
export const ASSIGN_BATCH = 128;
/** Candidate neighbours that a GPU keeps per cluster in Ward's linkage. */
export const LISTED = 16;

/** A layout shifts coordinate differences right by this many bits before it squares them. */
export const GAP_SHIFT = 7;
/** Entries in each of a layout's two tables of forces, attraction and repulsion. */
export const FORCES = 16 * 31;

/** Exact sums cut each value into digits of this many bits. */
export const DIGIT_BITS = 28;
export const MASK = (1 << DIGIT_BITS) - 1;

/** A FOREL sphere logs an event as 4·point + flags. This flag says that the point entered or left the sphere. */
export const CHANGED = 1;
/** The point is too near the sphere's surface for float32 to tell which side it is on. */
export const CLOSE_CALL = 2;
/** Points that one workgroup tests against a sphere. */
export const TILE = 256;

/**
 * The *folds*: the ways in which a kernel combines two points' coordinates into its distance, the *chord*.
 * - `SQUARES`: √Σ (a - b)², for Euclidean distance and the metrics that map to it.
 * - `GAPS`: Σ |a - b|, for Manhattan distance.
 * - `UNEQUAL`: 2³² times the share of coordinates that differ, for Hamming distance.
 * - `BITS`: 2³² times Jaccard distance. The last coordinate counts the bits that are set in the others.
 */
export const SQUARES = 0;
export const GAPS = 1;
export const UNEQUAL = 2;
export const BITS = 3;
/** The chord that stands for a distance of 1 under `UNEQUAL` and `BITS`: 2³². */
export const WHOLE = 4294967296.0;

/** The *curves* that turn y = chord·2⁻³² into the metric's distance, up to a scale: y, y² and asin y. */
export const LINE = 0;
export const SQUARE = 1;
export const ARC = 2;
/**
 * The *modes* of a `Reducer`. With x the curve's value times `scale`, they give Σ x, max x, Σ sign(r)·x^r and Σ (x^r -
 * 1)/r, where r is the exponent.
 */
export const PLAIN = 0;
export const GREATEST = 1;
export const POWER = 2;
export const BOX_COX = 3;
