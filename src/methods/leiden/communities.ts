// The Leiden algorithm of Traag, Waltman and van Eck: move single nodes, refine each community into well-connected parts,
// and go on with those parts as the nodes.

import { identity, pick, where } from '../../base/arrays.ts';
import { labelCount, numberByFirstRow } from '../../base/labels.ts';
import type { Progress, Slices } from '../../base/progress.ts';
import { shuffle } from '../../base/random.ts';
import type { Network } from './network.ts';
import { aggregate, GroupWeights, modularityOf } from './network.ts';

/** Rounds end when one raises the modularity by at most this. */
const TOLERANCE = 1e-4;

function degreesBy({ size, degrees }: Network, labels: Int32Array): Float64Array {
  const sums = new Float64Array(size);
  for (let node = 0; node < size; node++) sums[labels[node]] += degrees[node];
  return sums;
}

/**
 * Moves each node to the community where modularity gains most. After a move, its neighbours in other communities are
 * queued again.
 */
function* moveNodes(
  network: Network,
  labels: Int32Array,
  resolution: number,
  random: () => number,
): Slices<void> {
  const { size, starts, others, degrees, total } = network;
  const sums = degreesBy(network, labels);
  const unused = Array.from(where(size, (label) => sums[label] === 0));
  const queue = shuffle(identity(size), random);
  const queued = new Uint8Array(size).fill(1);
  const links = new GroupWeights(size);
  const visit = (node: number, end: number): number => {
    const own = labels[node];
    const price = (resolution * degrees[node]) / total;
    queued[node] = 0;
    sums[own] -= degrees[node];
    links.add(network, node, labels);
    let best = own;
    let most = links.weights[own] - price * sums[own];
    for (let at = 0; at < links.count; at++) {
      const gain = links.weights[links.groups[at]] - price * sums[links.groups[at]];
      if (gain <= most) continue;
      best = links.groups[at];
      most = gain;
    }
    links.clear();
    // A node in a community of its own has gain 0, which beats any negative gain.
    if (most < 0) best = unused.pop() as number;
    sums[best] += degrees[node];
    if (best === own) return end;
    labels[node] = best;
    if (sums[own] === 0) unused.push(own);
    let next = end;
    for (let edge = starts[node]; edge < starts[node + 1]; edge++) {
      if (queued[others[edge]] || labels[others[edge]] === best) continue;
      queued[others[edge]] = 1;
      queue[next++ % size] = others[edge];
    }
    return next;
  };
  for (let head = 0, end = size; head < end; head++) {
    end = visit(queue[head % size], end);
    if (head % 4096 === 4095) yield;
  }
}

/**
 * Splits each community into parts, grown from single nodes. A node that is still alone joins the part where it gains
 * most, if both are well connected: their weight to the rest of the community is at least what chance would give.
 */
function* refine(
  network: Network,
  labels: Int32Array,
  resolution: number,
  random: () => number,
): Slices<Int32Array> {
  const { size, starts, others, weights, degrees, total } = network;
  const whole = degreesBy(network, labels);
  const parts = identity(size);
  const sums = degrees.slice();
  const outward = new Float64Array(size);
  for (let node = 0; node < size; node++)
    for (let edge = starts[node]; edge < starts[node + 1]; edge++)
      if (labels[others[edge]] === labels[node]) outward[node] += weights[edge];
  const isConnected = (part: number): boolean =>
    outward[part] >= ((resolution * sums[part]) / total) * (whole[labels[part]] - sums[part]);
  const links = new GroupWeights(size);
  const visit = (node: number): void => {
    if (sums[node] > degrees[node] || !isConnected(node)) return;
    const price = (resolution * degrees[node]) / total;
    links.add(network, node, parts);
    let best = node;
    for (let at = 0, most = 0; at < links.count; at++) {
      const part = links.groups[at];
      const gain = links.weights[part] - price * sums[part];
      if (gain <= most || labels[part] !== labels[node] || !isConnected(part)) continue;
      best = part;
      most = gain;
    }
    if (best !== node) {
      parts[node] = best;
      sums[best] += degrees[node];
      outward[best] += outward[node] - 2 * links.weights[best];
    }
    links.clear();
  };
  const order = shuffle(identity(size), random);
  for (let at = 0; at < size; at++) {
    visit(order[at]);
    if (at % 4096 === 4095) yield;
  }
  return parts;
}

/**
 * One round of moving, refining and aggregating, from `start`. Each resulting community is a refined part, so it is
 * connected.
 */
function* improve(
  whole: Network,
  start: Int32Array,
  resolution: number,
  random: () => number,
): Slices<Int32Array> {
  let network = whole;
  let labels: Int32Array = start.slice();
  let nodeOf = identity(whole.size);
  for (;;) {
    yield* moveNodes(network, labels, resolution, random);
    const { labels: parts, sizes } = numberByFirstRow(yield* refine(network, labels, resolution, random));
    if (sizes.length === network.size) return nodeOf;
    const coarse = new Int32Array(sizes.length);
    for (let node = 0; node < parts.length; node++) coarse[parts[node]] = labels[node];
    labels = numberByFirstRow(coarse, network.size).labels;
    nodeOf = pick(parts, nodeOf);
    network = yield* aggregate(network, parts, sizes.length);
  }
}

/** Communities of high modularity, numbered by first node. */
export async function communitiesOf(
  network: Network,
  resolution: number,
  random: () => number,
  progress: Progress,
  start = identity(network.size),
  tolerance = TOLERANCE,
): Promise<Int32Array> {
  for (let labels = start, before = -Infinity, round = 1; ; round++) {
    labels = await progress.through(improve(network, labels, resolution, random));
    const modularity = modularityOf(network, labels, resolution);
    if (!(modularity > before + tolerance)) return labels;
    before = modularity;
    await progress.step(round / (round + 2));
  }
}

/** Communities fine enough to merge down to `k`. Doubles the resolution from 1 until there are `k`, then triples it. */
export async function finerThan(
  network: Network,
  k: number,
  random: () => number,
  progress: Progress,
): Promise<Int32Array> {
  for (let resolution = 1; ; resolution *= 2) {
    const enough = await communitiesOf(network, resolution, random, progress);
    if (labelCount(enough) < Math.min(k, network.size)) continue;
    const finer = await communitiesOf(network, 3 * resolution, random, progress);
    return labelCount(finer) > labelCount(enough) ? finer : enough;
  }
}
