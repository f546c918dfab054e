export { markSphere } from '../sphere';
