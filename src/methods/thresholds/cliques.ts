// All maximal cliques of a graph, by Bron and Kerbosch's search with Tomita's pivot.

import { identity } from '../../base/arrays.ts';
import type { Progress } from '../../base/progress.ts';
import type { Graph } from './close-pairs.ts';

/** One level of the search, in the numbering of a `Neighborhood`. */
interface Branch {
  /** Bit sets: the vertices that may extend the clique, and those of them that are still to be tried. */
  open: Int32Array;
  untried: Int32Array;
  /** Vertices that extend it too, but whose cliques are listed elsewhere. */
  closed: number[];
}

/**
 * The subgraph around a vertex. `vertices` are its neighbours, and the first `later` of them come after it in the
 * search order. Each has `words` words of `bits` that mark the later neighbours adjacent to it.
 */
interface Neighborhood {
  vertices: number[];
  later: number;
  words: number;
  bits: Int32Array;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function lowestBit(word: number): number {
  return 31 - Math.clz32(word & -word);
}

/**
 * Builds a vertex's neighbourhood. Returns undefined if an earlier neighbour is adjacent to all later ones, as no
 * maximal clique then starts here.
 */
function neighborhoodOf(
  graph: Graph,
  ranks: Int32Array,
  vertex: number,
  slots: Int32Array,
): Neighborhood | undefined {
  const later = graph[vertex].filter((other) => ranks[other] > ranks[vertex]);
  const vertices = later.concat(graph[vertex].filter((other) => ranks[other] < ranks[vertex]));
  const words = Math.ceil(later.length / 32);
  for (const [slot, other] of later.entries()) slots[other] = slot;
  const covered = vertices.some(
    (other, i) =>
      i >= later.length &&
      graph[other].reduce((count, next) => count + Number(slots[next] >= 0), 0) === later.length,
  );
  const bits = new Int32Array(covered ? 0 : vertices.length * words);
  for (let i = 0; i < vertices.length && !covered; i++) {
    for (const next of graph[vertices[i]]) {
      if (slots[next] >= 0) bits[i * words + (slots[next] >> 5)] |= 1 << slots[next];
    }
  }
  for (const other of later) slots[other] = -1;
  return covered ? undefined : { vertices, later: later.length, words, bits };
}

/**
 * Opens a level by Tomita's rule: only vertices not adjacent to a pivot need trying, so the pivot is the vertex with
 * most open neighbours.
 */
function branch({ words, bits }: Neighborhood, open: Int32Array, closed: number[]): Branch {
  const size = open.reduce((sum, word) => sum + countBits(word), 0);
  let pivot = 0;
  let most = -1;
  const consider = (vertex: number): void => {
    let count = 0;
    for (let w = 0; w < words; w++) count += countBits(open[w] & bits[vertex * words + w]);
    if (count <= most) return;
    pivot = vertex;
    most = count;
  };
  for (let i = 0; i < closed.length && most < size; i++) consider(closed[i]);
  for (let w = 0; w < words; w++) {
    for (let rest = open[w]; rest !== 0 && most < size - 1; rest &= rest - 1)
      consider(32 * w + lowestBit(rest));
  }
  return { open, closed, untried: open.map((word, w) => word & ~bits[pivot * words + w]) };
}

async function searchAround(
  vertex: number,
  around: Neighborhood,
  progress: Progress,
  onClique: (clique: number[]) => void,
): Promise<void> {
  const { vertices, later, words, bits } = around;
  const all = Int32Array.from({ length: words }, (_, w) => -1 >>> Math.max(0, 32 * (w + 1) - later));
  const stack = [branch(around, all, Array.from(identity(vertices.length).subarray(later)))];
  const clique = [vertex];
  for (let steps = 1; stack.length > 0; steps++) {
    if (steps % 256 === 0 && progress.due) await progress.step();
    const { open, untried, closed } = stack[stack.length - 1];
    const word = untried.findIndex((value) => value !== 0);
    if (word < 0) {
      stack.pop();
      continue;
    }
    const next = 32 * word + lowestBit(untried[word]);
    const bit = 1 << next;
    const nextOpen = open.map((value, w) => value & bits[next * words + w]);
    const nextClosed = closed.filter((other) => bits[other * words + word] & bit);
    untried[word] ^= bit;
    open[word] ^= bit;
    closed.push(next);
    clique.length = stack.length;
    clique.push(vertices[next]);
    if (nextOpen.some((value) => value !== 0)) stack.push(branch(around, nextOpen, nextClosed));
    else if (nextClosed.length === 0) onClique(clique);
  }
}

/**
 * Calls `onClique` once for each maximal clique, with an array that is reused. This is Bron and Kerbosch's search
 * with an explicit stack. A clique is sought from its vertex of least degree, which has at most sqrt(2·edges) later
 * neighbours.
 */
export async function forEachClique(
  graph: Graph,
  progress: Progress,
  onClique: (clique: number[]) => void,
): Promise<void> {
  const order = identity(graph.length).sort((a, b) => graph[a].length - graph[b].length || a - b);
  const ranks = new Int32Array(graph.length);
  for (const [rank, vertex] of order.entries()) ranks[vertex] = rank;
  const slots = new Int32Array(graph.length).fill(-1);
  for (const [rank, vertex] of order.entries()) {
    if (graph[vertex].length === 0) onClique([vertex]);
    else {
      const around = neighborhoodOf(graph, ranks, vertex, slots);
      if (around) await searchAround(vertex, around, progress, onClique);
    }
    if (progress.due) await progress.step(rank / graph.length);
  }
}
