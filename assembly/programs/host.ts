export { exactLengths, nextUnmeasured } from '../exact-lengths';
export { listHopeful, shiftSums, sumByLabel } from '../mean-gaps';
