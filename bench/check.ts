import type { Context } from '../src/index.ts';
import * as reference from '../src/reference/index.ts';
import { everyMethod } from './every-method.ts';
import { type Job, job, type Library, TASKS } from './jobs.ts';
import { digestOf, library } from './measure.ts';
import { WORKLOADS } from './workloads.ts';

const { tree, cut, lloyd, forel, linkage, dbscan, hdbscan, silhouette, plain } = TASKS;
const SIZE = 1000;
/** For references that take cubic time or more. */
const SMALL = 250;
/** Their results are real numbers, whose last digits differ from the reference's. */
const INEXACT = ['distances', 'pca'];

/** Every method, once through the box tree and once by comparing all pairs. */
const CHECKS: Job[] = (['plane', 'table'] as const).flatMap((workload) => {
  const radius = workload === 'plane' ? 1.5 : 7.5;
  return [
    ...[
      tree,
      cut(2),
      lloyd(64),
      forel(radius),
      dbscan(radius),
      hdbscan,
      silhouette,
      plain('nearestNeighbors', {}),
    ].map((what) => job(what, workload, SIZE)),
    ...['single', 'ward', 'complete', 'average', 'power'].map((method) =>
      job(linkage(method), workload, SIZE),
    ),
    ...[
      ...Object.entries({
        ...Object.fromEntries(everyMethod(4, radius)),
        // The reference's `treeCut` tries every cut, and its `leiden` takes no k. The others get lengths that suit them.
        treeCut: { k: 2 },
        leiden: {},
        forelTree: { k: 2, radius: radius / 2 },
        cappedLinkage: { maxDiameter: 1.25 * radius },
        thresholdClasses: { thresholds: [0.9 * radius], overlap: true },
      }).flatMap(([name, options]) =>
        name in reference && !INEXACT.includes(name) ? plain(name, options) : [],
      ),
    ].map((what) => job(what, workload, SMALL)),
  ];
});
CHECKS.push(
  job(lloyd(100), 'embeddings', SIZE),
  job(tree, 'noise', SIZE),
  // Large enough to start from a sample.
  job(plain('kmeans', { k: 8 }), 'table', 7000),
);

async function answer(check: Job, functions: Library, context?: Context): Promise<string> {
  const points = WORKLOADS[check.workload](check.size);
  const inputs = (await check.inputs?.(points, functions)) ?? [points];
  return digestOf(await functions[check.method](...inputs, { ...check.options(points), context }));
}

/** Compares every method's answer on each context with the reference's. Gives the count, and what differed. */
export async function checkAll(contexts: Context[]): Promise<{ count: number; wrong: string[] }> {
  const wrong: string[] = [];
  for (const check of CHECKS) {
    const expected = await answer(check, { ...reference } as unknown as Library);
    for (const context of contexts) {
      if ((await answer(check, library, context)) !== expected)
        wrong.push(`${check.title} on ${context.backend}`);
    }
  }
  return { count: CHECKS.length, wrong };
}
