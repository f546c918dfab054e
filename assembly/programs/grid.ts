export { gridSquares, toStripes } from '../grid';
