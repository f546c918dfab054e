export { coarsen } from '../coarse';
export { closeLists, openLists, setLists } from '../lists';
export { scanAll, setCopies, setMirror } from '../nearest-all';
export { scanTree, takeScanned } from '../nearest-tree';
export { setQueries, setTargets } from '../request';
export { toRows } from '../squares';
