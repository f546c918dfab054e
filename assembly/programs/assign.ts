export { assign, scanRepeatedly, setCenters, setPoints, takePairs } from '../assign';
export { coarsen } from '../coarse';
export { drain, setLabels } from '../labels';
export { relabel, setSums, sumsToFloats } from '../move-sums';
export { coarsenRows, packRows, setRows } from '../rows';
export { toRows } from '../squares';
