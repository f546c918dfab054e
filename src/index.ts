export type { Work } from './backend.ts';
export type { CallOptions } from './call/run.ts';
export { type Context, type ContextOptions, createContext } from './context.ts';
export type { Tree } from './cut/read-tree.ts';
export { ForelError, type ForelErrorCode } from './errors.ts';
export { type Distances, type DistancesOptions, distances } from './methods/distances.ts';
export { type SpanningTreeOptions, spanningTree } from './methods/spanning-tree.ts';
export { type TreeCut, type TreeCutOptions, treeCut } from './methods/tree-cut.ts';
export type { Adapter, BackendName, Clustering, Edges, Metric, Points, SpanningTree } from './types.ts';
