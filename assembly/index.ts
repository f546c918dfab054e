export { assign, setAssigned } from './assign';
export { setCoarse } from './assign-coarse';
export { coarsen, coarseRunBytes, RADIUS } from './coarse';
export { closeLists, listBytes, openLists } from './lists';
export { moveTerms, sumsToFloats } from './move-sums';
export { rowBytes, scanAll, setCopies, toRows } from './nearest-all';
export { scanTree } from './nearest-tree';
export { reduce, setLaw } from './reduce';
export { setQueries, setTargets } from './request';
export { markSphere } from './sphere';
export { squaredChords } from './squares';

/** The first byte that the host may use. */
export const heapBase: usize = __heap_base;
