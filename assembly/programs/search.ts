export { coarsen } from '../coarse';
export { setFold } from '../folds';
export { closeLists, openLists, setLists } from '../lists';
export { scanAll, scanFolded, setCopies, setMirror } from '../nearest-all';
export { scanTree, takeScanned } from '../nearest-tree';
export { setQueries, setTargets } from '../request';
export { toRows } from '../squares';
