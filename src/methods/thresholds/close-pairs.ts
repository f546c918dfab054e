import type { Call } from '../../backend/call.ts';
import { ForelError } from '../../base/errors.ts';
import type { Progress } from '../../base/progress.ts';
import { pairsWithin } from '../../exact/settle/pairs-within.ts';
import type { Lengths } from '../../space/condensed.ts';
import type { Space } from '../../space/space.ts';

const MAX_PAIRS = 5_000_000;

/** For each row, the other rows within a threshold of it. */
export type Graph = number[][];

class Pairs {
  readonly graph: Graph;
  private readonly threshold: number;
  private count = 0;

  constructor(size: number, threshold: number) {
    this.graph = Array.from({ length: size }, () => []);
    this.threshold = threshold;
  }

  add(a: number, b: number): void {
    if (++this.count > MAX_PAIRS) {
      throw new ForelError(
        'too-large',
        `the pairs of rows within ${this.threshold} pass the limit of ${MAX_PAIRS} for overlap; lower the threshold`,
      );
    }
    this.graph[a].push(b);
    this.graph[b].push(a);
  }
}

export async function graphOfSpace(space: Space, threshold: number, call: Call): Promise<Graph> {
  const pairs = new Pairs(space.size, threshold);
  await pairsWithin(space, threshold, (a, b) => pairs.add(a, b), call);
  return pairs.graph;
}

export async function graphOfLengths(
  lengths: Lengths,
  threshold: number,
  progress: Progress,
): Promise<Graph> {
  const pairs = new Pairs(lengths.size, threshold);
  for (let a = 0; a < lengths.size; a++) {
    for (let b = a + 1; b < lengths.size; b++) if (lengths.length(a, b) <= threshold) pairs.add(a, b);
    if (progress.due) await progress.step(1 - (1 - a / lengths.size) ** 2);
  }
  return pairs.graph;
}

/** Drops the pairs past a lower threshold. */
export async function narrow(
  graph: Graph,
  lengths: Lengths,
  threshold: number,
  progress: Progress,
): Promise<void> {
  for (let a = 0; a < graph.length; a++) {
    graph[a] = graph[a].filter((b) => lengths.length(a, b) <= threshold);
    if (a % 64 === 0 && progress.due) await progress.step();
  }
}
