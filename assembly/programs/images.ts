export { addImages } from '../images';
