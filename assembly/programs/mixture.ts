export { setMixture, sumByLabels, sumByMemberships } from '../mixture';
