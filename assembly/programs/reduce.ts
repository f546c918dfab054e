export { reduce, setLaw } from '../reduce';
