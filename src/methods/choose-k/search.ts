// Tries one k after another, and keeps the best score.

import type { Call } from '../../backend/call.ts';
import type { Progress } from '../../base/progress.ts';
import type { Clusters, Judge, Scored } from './scores.ts';

/** Past `max`, the search ends after this many k in a row bring no better score. */
const PATIENCE = 2;

export interface Range {
  min: number;
  max: number;
  /** How far the search may go past `max` while the score keeps improving. */
  limit: number;
}

export interface Search<Result> {
  /** Clusters for this k, or returns undefined if the data cannot give it. `done` is the search's progress so far. */
  run(k: number, done: number): Promise<Result | undefined>;
  /** Runs a score on a backend. */
  onBackend<T extends object>(body: (call: Call) => Promise<T>, done: number): Promise<T>;
  /** Whether the rows have structure at the best k. Without it the search stops at `max`. */
  isStructured(best: Scored<Clusters>): Promise<boolean>;
}

export async function searchK<Result extends Clusters>(
  { min, max, limit }: Range,
  scorer: Judge,
  { run, onBackend, isStructured }: Search<Result>,
  progress: Progress,
): Promise<{ k: number; result: Result; scores: number[]; structured: boolean }> {
  const scores: number[] = [];
  const verdicts = new Map<number, Promise<boolean>>();
  const structuredAt = (best: Scored<Result>): Promise<boolean> =>
    verdicts.get(best.k) ?? (verdicts.set(best.k, isStructured(best)).get(best.k) as Promise<boolean>);
  let best: Scored<Result> | undefined;
  for (let k = min; k <= limit; k++) {
    if (best && k > max && (k > best.k + PATIENCE || ((k - max) % 10 === 1 && !(await structuredAt(best)))))
      break;
    const done = (k - min) / (k - min + (max - min + 1) / 3);
    const result = await run(k, done);
    if (!result) break;
    const next = await onBackend((call) => scorer.score(k, result, call), done);
    const wins = !best || (await scorer.beats(next, best, progress));
    // Read the means only now, as `beats` replaces them with exact ones in a close call.
    if (best) scores[best.k - min] = best.mean;
    scores.push(next.mean);
    if (wins) best = next;
  }
  const { k, result } = best as Scored<Result>;
  return { k, result, scores, structured: await structuredAt(best as Scored<Result>) };
}
