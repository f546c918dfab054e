export { setFold, squaredChords } from '../folds';
