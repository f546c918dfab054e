export { hamming, jaccard, manhattan } from '../plain-metrics';
