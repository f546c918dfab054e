export { ForelError, type ForelErrorCode } from './errors.ts';
export type { BackendName, Clustering, Edges, Metric, Points, SpanningTree } from './types.ts';
