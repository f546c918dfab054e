import { invalid } from '../base/errors.ts';
import type { Edges, Metric, Points } from '../base/types.ts';
import { compareEdges, components, type Edge } from './graph.ts';
import { measureOf } from './metrics.ts';
import { metricOf, readRows } from './rows.ts';

/** Kruskal's tree: go through all edges, shortest first, and keep each one that joins two components. */
export function spanningTree(points: Points, options: { metric?: Metric } = {}): Edges {
  const { size, edges } = completeGraph(points, options.metric);
  let component = Array.from({ length: size }, (_, vertex) => vertex);
  const kept: Edge[] = [];
  for (const edge of edges) {
    const a = component[edge.from];
    const b = component[edge.to];
    if (a === b) continue;
    kept.push(edge);
    component = component.map((name) => (name === b ? a : name));
  }
  return toTree(kept);
}

/**
 * Blekher and Kelbert's dual construction: go through all edges, longest first, and drop each one that
 * leaves the graph connected. It gives Kruskal's tree, in time that grows as n⁴.
 */
export function dualSpanningTree(points: Points, options: { metric?: Metric } = {}): Edges {
  const { size, edges } = completeGraph(points, options.metric);
  let kept = edges;
  for (const edge of edges.toReversed()) {
    const others = kept.filter((other) => other !== edge);
    if (components(size, others).every((label) => label === 0)) kept = others;
  }
  return toTree(kept);
}

/** An edge for every pair of rows, in order. */
function completeGraph(points: Points, metric?: Metric): { size: number; edges: Edge[] } {
  const { prepare, length } = measureOf(metricOf(points, metric));
  const rows = readRows(points).map(prepare);
  const edges: Edge[] = [];
  for (let from = 0; from < rows.length; from++) {
    for (let to = from + 1; to < rows.length; to++) {
      edges.push({ from, to, length: length(rows[from], rows[to]) });
    }
  }
  return { size: rows.length, edges: edges.sort(compareEdges) };
}

function toTree(edges: Edge[]): Edges {
  const endless = edges.find((edge) => edge.length === Infinity);
  if (endless) throw invalid(`the length between rows ${endless.from} and ${endless.to} overflows`);
  return {
    from: Int32Array.from(edges, (edge) => edge.from),
    to: Int32Array.from(edges, (edge) => edge.to),
    lengths: Float64Array.from(edges, (edge) => edge.length),
  };
}
