export { assign } from './assign';
export { coarseLimit, coarsen, coarseRunBytes } from './coarse';
export { rowBytes, scanAll, setCopies, toRows } from './nearest-all';
export { scanTree } from './nearest-tree';
export { reduce, setLaw } from './reduce';
export { openLists, setQueries, setTargets, sortLists } from './request';
export { markSphere } from './sphere';
export { squaredChords } from './squares';

/** The first byte that the host may use. */
export const heapBase: usize = __heap_base;
