export { setFold } from '../folds';
export { reduce, setLaw } from '../reduce';
