import { pick } from '../../base/arrays.ts';
import { invalid, show } from '../../base/errors.ts';
import { orderBy } from '../../base/sort.ts';
import type { BackendName, Edges, Metric } from '../../base/types.ts';
import { UnionFind } from '../../base/union-find.ts';
import { isList } from '../../space/points.ts';

/** A tree on the vertices 0..n-1, as n-1 edges in any order: a `spanningTree` result, or one's own. */
export interface Tree {
  from: ArrayLike<number>;
  to: ArrayLike<number>;
  lengths: ArrayLike<number>;
  backend?: BackendName;
  metric?: Metric;
}

/** Whether the input is meant as a tree, be it a valid one or not. */
export function isTree(input: unknown): input is Tree {
  return typeof input === 'object' && input !== null && ['from', 'to', 'lengths'].some((key) => key in input);
}

/**
 * A checked copy of a caller's tree, sorted by (length, lower vertex, higher vertex), and the original index of each
 * edge.
 */
export function readTree(tree: Tree): { edges: Edges; original: Int32Array } {
  checkShape(tree);
  const count = tree.lengths.length;
  const from = new Int32Array(count);
  const to = new Int32Array(count);
  const lengths = new Float64Array(count);
  const sets = new UnionFind(count + 1);
  for (let e = 0; e < count; e++) {
    const a = readVertex(tree, 'from', e);
    const b = readVertex(tree, 'to', e);
    const length = tree.lengths[e];
    if (!Number.isFinite(length) || length < 0) {
      throw invalid(`the tree's lengths[${e}] must be a finite number of at least 0, not ${show(length)}`);
    }
    // n-1 edges without a cycle are connected.
    if (!sets.union(a, b)) throw invalid(`this is not a tree: edge ${e}, from ${a} to ${b}, closes a cycle`);
    from[e] = Math.min(a, b);
    to[e] = Math.max(a, b);
    lengths[e] = length;
  }
  const original = orderBy(lengths, (a, b) => from[a] - from[b] || to[a] - to[b]);
  const edges = { from: pick(from, original), to: pick(to, original), lengths: pick(lengths, original) };
  return { edges, original };
}

function checkShape(tree: Tree): void {
  for (const name of ['from', 'to', 'lengths'] as const) {
    const values = tree[name];
    if (!isList(values)) {
      throw invalid(`the tree's ${name} must be an array of numbers, not ${show(values)}`);
    }
    if (values.length !== tree.from.length) {
      throw invalid(`the tree has ${tree.from.length} values in from, but ${values.length} in ${name}`);
    }
  }
  if (tree.backend !== undefined && tree.backend !== 'webgpu' && tree.backend !== 'cpu') {
    throw invalid(`the tree's backend must be "webgpu" or "cpu", not ${show(tree.backend)}`);
  }
}

function readVertex(tree: Tree, end: 'from' | 'to', e: number): number {
  const vertex = tree[end][e];
  const last = tree.lengths.length;
  if (Number.isInteger(vertex) && vertex >= 0 && vertex <= last) return vertex;
  throw invalid(`the tree's ${end}[${e}] must be a vertex from 0 to ${last}, not ${show(vertex)}`);
}
