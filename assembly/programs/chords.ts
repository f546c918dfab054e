export { squaredChords } from '../squares';
