export { assign } from './assign';
export { coarseLimit, coarsen, coarseRunBytes } from './coarse';
export { openLists, scanAll, scanTree, setQueries, setTargets, sortLists } from './nearest';
export { reduce, setLaw } from './reduce';
export { markSphere } from './sphere';
export { squaredChords } from './squares';

/** The first byte that the host may use. */
export const heapBase: usize = __heap_base;
