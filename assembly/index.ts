export { assign, rankRepeatedly, setCenters, setPoints } from './assign';
export { coarsen, coarseStripeBytes, RADIUS } from './coarse';
export { exactLengths, nextUnmeasured } from './exact-lengths';
export { relabel, setLabels } from './labels';
export { closeLists, listBytes, openLists } from './lists';
export { listHopeful, shiftSums, sumByLabel } from './mean-gaps';
export { moveAll, moveSummands, setSums, sumsToFloats } from './move-sums';
export { rowBytes, scanAll, setCopies, toRows } from './nearest-all';
export { scanTree } from './nearest-tree';
export { reduce, setLaw } from './reduce';
export { setQueries, setTargets } from './request';
export { coarsenRows, coarseRowBytes, packRows, place, setRows } from './rows';
export { restartSeeding, seedingTotal, seedNext, setSeeding } from './seed';
export { markSphere } from './sphere';
export { squaredChords } from './squares';

/** The first byte that the host may use. */
export const heapBase: usize = __heap_base;
