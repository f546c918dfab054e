import { createRandom, shuffle } from '../base/random.ts';
import type { Clustering, Condensed, Metric, Points } from '../base/types.ts';
import { matrixOf } from './distances.ts';
import { clustering, groupsOf } from './labels.ts';

/** A symmetric matrix of weights. The diagonal holds twice the weight inside a node. */
type Weights = number[][];

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const range = (size: number): number[] => Array.from({ length: size }, (_, i) => i);
const shuffled = (size: number, random: () => number): number[] => [
  ...shuffle(Int32Array.from(range(size)), random),
];

function renumbered(labels: number[]): number[] {
  const groups = groupsOf(labels, 'by first row');
  return labels.map((label) => groups.indexOf(label));
}

/**
 * UMAP's membership strengths exp(-(d - ρ)/σ) for sorted distances d, where ρ is the least. Newton's method finds the σ
 * at which they sum to log₂(count + 1).
 */
function memberships(lengths: number[]): number[] {
  const goal = Math.log2(lengths.length + 1);
  const beyond = lengths.map(
    (length) => (length - lengths[0]) / (lengths[lengths.length - 1] - lengths[0] || 1),
  );
  for (let step = 1, steepness = 0; ; step++) {
    const chances = beyond.map((x) => Math.exp(-Math.min(50, x * steepness)));
    const slope = sum(chances.map((chance, i) => chance * beyond[i]));
    if (step === 12 || sum(chances) < 1.001 * goal || slope < 1e-9) return chances;
    steepness += (Math.log(sum(chances) / goal) * sum(chances)) / slope;
  }
}

/**
 * UMAP's graph, with integer weights in units of 2⁻¹⁶, and each row's neighbours in the order in which the library
 * visits them.
 */
function graphOf(lengths: number[][], count: number): { weights: Weights; edges: number[][] } {
  const lists = lengths.map((row, i) =>
    range(row.length)
      .filter((j) => j !== i)
      .sort((a, b) => row[a] - row[b] || a - b)
      .slice(0, count),
  );
  const chances = lists.map((list, i) => memberships(list.map((j) => lengths[i][j])));
  const chance = (i: number, j: number): number => chances[i][lists[i].indexOf(j)] ?? 0;
  const weights = lengths.map((row, i) =>
    row.map((_, j) => Math.round((chance(i, j) + chance(j, i) - chance(i, j) * chance(j, i)) * 2 ** 16)),
  );
  const edges = lists.map((list, i) =>
    [...new Set([...list, ...range(lists.length)])].filter((j) => weights[i][j] > 0),
  );
  return { weights, edges };
}

function modularityOf(weights: Weights, labels: number[], resolution: number): number {
  const degrees = weights.map(sum);
  const total = sum(degrees);
  const terms = weights.map((row, i) =>
    sum(
      row.map((weight, j) =>
        labels[i] === labels[j] ? weight - (resolution * degrees[i] * degrees[j]) / total : 0,
      ),
    ),
  );
  return sum(terms) / total;
}

/** One round: move, refine and aggregate until the refinement joins nothing. */
function improve(
  weights: Weights,
  edges: number[][],
  start: number[],
  resolution: number,
  random: () => number,
): number[] {
  const degrees = weights.map(sum);
  const total = sum(degrees);
  const nodes = range(weights.length);
  const having = (labels: number[], label: number): number[] =>
    nodes.filter((node) => labels[node] === label);
  /** The weight between two sets of nodes, less what chance would give. */
  const gain = (some: number[], others: number[]): number =>
    sum(some.flatMap((a) => others.map((b) => weights[a][b]))) -
    ((resolution * sum(some.map((a) => degrees[a]))) / total) * sum(others.map((b) => degrees[b]));

  const labels = [...start];
  const queue = shuffled(nodes.length, random);
  for (let node = queue.shift(); node !== undefined; node = queue.shift()) {
    const own = labels[node];
    labels[node] = -1;
    const choices = [own, ...edges[node].map((other) => labels[other]), Math.max(own, ...labels) + 1];
    const gains = choices.map((label) => gain([node], having(labels, label)));
    labels[node] = choices[gains.indexOf(Math.max(...gains))];
    if (labels[node] === own) continue;
    for (const other of edges[node])
      if (labels[other] !== labels[node] && !queue.includes(other)) queue.push(other);
  }

  const parts = [...nodes];
  const isConnected = (part: number): boolean =>
    gain(
      having(parts, part),
      having(labels, labels[part]).filter((node) => parts[node] !== part),
    ) >= 0;
  for (const node of shuffled(nodes.length, random)) {
    if (having(parts, node).length > 1 || !isConnected(node)) continue;
    const near = edges[node].filter((other) => labels[other] === labels[node]).map((other) => parts[other]);
    const choices = [node, ...near.filter(isConnected)];
    const gains = choices.map((part) => (part === node ? 0 : gain([node], having(parts, part))));
    parts[node] = choices[gains.indexOf(Math.max(...gains))];
  }

  const partOf = renumbered(parts);
  const groups = range(Math.max(...partOf) + 1).map((part) => having(partOf, part));
  if (groups.length === nodes.length) return nodes;
  const coarse = improve(
    groups.map((some) => groups.map((others) => sum(some.flatMap((a) => others.map((b) => weights[a][b]))))),
    groups.map((some, part) =>
      [...new Set(some.flatMap((a) => edges[a].map((b) => partOf[b])))].filter((b) => b !== part),
    ),
    groups.map(([first]) => labels[first]),
    resolution,
    random,
  );
  return partOf.map((part) => coarse[part]);
}

export interface LeidenOptions {
  neighbors?: number;
  resolution?: number;
  metric?: Metric;
  seed?: number;
}

/** Leiden communities at a resolution, with every gain summed afresh from a matrix of weights. The rows must be distinct. */
export function leiden(
  points: Points | Condensed,
  { neighbors = 15, resolution = 1, metric, seed = 0 }: LeidenOptions = {},
): Clustering & { modularity: number } {
  const { weights, edges } = graphOf(matrixOf(points, metric), neighbors);
  const random = createRandom(seed);
  for (let labels = range(weights.length), before = -Infinity; ; ) {
    labels = improve(weights, edges, labels, resolution, random);
    const modularity = modularityOf(weights, labels, resolution);
    if (!(modularity > before + 1e-4))
      return { ...clustering(labels, groupsOf(labels, 'by first row')), modularity };
    before = modularity;
  }
}
