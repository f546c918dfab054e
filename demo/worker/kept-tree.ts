import { type Context, type Metric, type Points, type SpanningTree, spanningTree } from 'forel';
import type { Stage } from './protocol.ts';

interface Build {
  points: Points;
  context: Context;
  /** Its own, and not a job's: a change of k during the build should not start it again. */
  controller: AbortController;
  done: Promise<{ tree: SpanningTree; stage: Stage }>;
  finished: boolean;
}

let kept: Build | undefined;

/** The spanning tree of `points`, built once. Points come with their metric, so it is no part of the key. */
export async function keptTree(
  points: Points,
  options: { context: Context; metric?: Metric; onProgress(fraction: number): void },
): Promise<{ tree: SpanningTree; stage: Stage }> {
  if (kept?.points !== points || kept.context !== options.context) {
    dropTree();
    const controller = new AbortController();
    const start = performance.now();
    const done = spanningTree(points, { ...options, signal: controller.signal }).then((tree) => ({
      tree,
      stage: { name: 'tree', milliseconds: performance.now() - start },
    }));
    kept = { points, context: options.context, controller, done, finished: false };
  }
  const build = kept;
  const reused = build.finished;
  try {
    const { tree, stage } = await build.done;
    build.finished = true;
    return { tree, stage: { ...stage, reused } };
  } catch (error) {
    if (kept === build) kept = undefined;
    throw error;
  }
}

/** Forgets the tree, and stops it if it is still being built. */
export function dropTree(): void {
  kept?.controller.abort();
  kept = undefined;
}
