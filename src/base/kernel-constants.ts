// Numbers that the host and the kernels must agree on. AssemblyScript imports this file too, so it holds only plain
// constants. A shader writes `$NAME`, which the build replaces.

/** The group of a target, or of a box of targets, that no query may find. */
export const ABSENT = -1;
/** The group of a query that is no target, and may find them all. */
export const OUTSIDE = 0x7fffffff;
/** A key above every real one. Shaders may assume that there is no infinity. */
export const FAR = 1e38;
/** Where the bound allows just centres a and b, both under `PAIR`, a point's verdict is -2 - (a·`PAIR` + b). */
export const PAIR = 1 << 15;
/** Above every squared distance between the points of a `Seeding`. */
export const UNSEEDED = 1 << 29;
/** The radius of the ball that holds the CPU's 16-bit copies of points, such that no integer square overflows. */
export const COARSE_RADIUS = 22000;
/** The most points that the CPU assigns together. */
export const ASSIGN_BATCH = 128;
/** Candidates that a GPU lists for each cluster in Ward's linkage. */
export const LISTED = 16;

/** A layout measures gaps in steps of 2 to this power, and has this many forces of each kind. */
export const GAP_SHIFT = 7;
export const FORCES = 16 * 31;

/** Exact sums cut each value into digits of this many bits. */
export const DIGIT_BITS = 28;
export const MASK = (1 << DIGIT_BITS) - 1;

/** Flags of a sphere's event, which is 4·point + flags. */
export const CHANGED = 1;
export const CLOSE_CALL = 2;
/** Points that one workgroup tests against a sphere. */
export const TILE = 256;

/**
 * How a kernel folds two points' coordinates into a chord: the root of Σ (a - b)²; Σ |a - b|; 2³² times the share that
 * differ; or 2³² times Jaccard's distance, where all coordinates but the last hold bits, and the last counts them.
 */
export const SQUARES = 0;
export const GAPS = 1;
export const UNEQUAL = 2;
export const BITS = 3;
/** The chord of a share of 1, under the last two. */
export const WHOLE = 4294967296.0;

/** How a length grows with y = chord·2⁻³²: as y, y² or asin y. */
export const LINE = 0;
export const SQUARE = 1;
export const ARC = 2;
/** With x the curve's value times `scale`, the term of a sum is x, x again, sign(r)·x^r or (x^r - 1)/r. */
export const PLAIN = 0;
export const GREATEST = 1;
export const POWER = 2;
export const BOX_COX = 3;
