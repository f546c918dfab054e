import type { Call } from '../../backend/call.ts';
import { ForelError } from '../../base/errors.ts';
import type { Progress } from '../../base/progress.ts';
import type { RowIndex } from '../../exact/row-index.ts';
import type { Space } from '../../space/space.ts';

const MAX_PAIRS = 5_000_000;

/** For each row, the other rows within a threshold of it. */
export type Graph = number[][];

export async function graphWithin(index: RowIndex, threshold: number, call: Call): Promise<Graph> {
  const graph: Graph = Array.from({ length: index.size }, () => []);
  let count = 0;
  const add = (a: number, b: number): void => {
    if (++count > MAX_PAIRS) {
      throw new ForelError(
        'too-large',
        `the pairs of rows within ${threshold} pass the limit of ${MAX_PAIRS} for overlap; lower the threshold`,
      );
    }
    graph[a].push(b);
    graph[b].push(a);
  };
  await index.within(threshold, add, call);
  return graph;
}

/** Removes from the graph the pairs farther apart than `threshold`. */
export async function narrow(
  graph: Graph,
  lengths: Space,
  threshold: number,
  progress: Progress,
): Promise<void> {
  for (let a = 0; a < graph.length; a++) {
    graph[a] = graph[a].filter((b) => lengths.length(a, b) <= threshold);
    if (a % 64 === 0 && progress.due) await progress.step();
  }
}
