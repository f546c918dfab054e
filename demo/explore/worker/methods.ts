/** The ways from a job to labels. */
import type {
  BackendName,
  Centered,
  Clustering,
  Condensed,
  Context,
  Dendrogram,
  Forel,
  Origin,
  Points,
  SpanningTree,
} from 'forel';
import * as forel from 'forel';
import { choiceOptions } from '../../../src/methods/catalog/values.ts';
import type { Job, Stage } from '../job/protocol.ts';
import { dropKept, keep } from './kept.ts';

export type Result = Clustering &
  Partial<Centered & Origin> & { spheres?: Forel; cuts?: ArrayLike<number>; reason?: string };

interface Call {
  context: Context;
  signal: AbortSignal;
  onProgress(fraction: number): void;
}

export interface Labelled {
  result: Result;
  stages: Stage[];
  /** Where the distance work ran. */
  backend: BackendName;
  tree?: SpanningTree;
  dendrogram?: Dendrogram;
  /** The k that was chosen, and its score under that score's name. */
  choice?: { k: number } & Record<string, number>;
}

type Way = (job: Job, points: Points | Condensed, call: Call) => Promise<Labelled>;

/** The method table names the library's functions, which check their own options. */
const LIBRARY = forel as unknown as Record<
  string,
  (input: Points | Condensed | SpanningTree, options: object) => Promise<Result>
>;

async function timed<T>(name: string, action: () => T | Promise<T>): Promise<[T, Stage]> {
  const start = performance.now();
  const value = await action();
  return [value, { name, milliseconds: performance.now() - start }];
}

async function inOneCall(action: () => Promise<Result>): Promise<Labelled> {
  dropKept();
  const [result, stage] = await timed('clustering', action);
  return { result, stages: [stage], backend: result.backend };
}

const directly: Way = ({ method, options, metric }, points, call) =>
  inOneCall(() => LIBRARY[method](points, { ...options, ...call, metric }));

// Points come with their metric, so it is no part of a kept result's inputs.
const byTree: Way = async ({ method, options, metric }, points, call) => {
  const { value: tree, stage } = await keep('tree', [points, call.context], (signal) =>
    forel.spanningTree(points, { ...call, metric, signal }),
  );
  call.signal.throwIfAborted();
  const [result, cutting] = await timed('cut', () => LIBRARY[method](tree, { ...options, ...call }));
  return { result, stages: [stage, cutting], backend: tree.backend, tree };
};

const byDendrogram: Way = async ({ options, cut, metric }, points, call) => {
  const inputs = [points, call.context, options.method, options.exponent];
  const { value: dendrogram, stage } = await keep('dendrogram', inputs, (signal) =>
    forel.linkage(points, { ...options, ...call, metric, signal }),
  );
  call.signal.throwIfAborted();
  const [result, cutting] = await timed('cut', () => forel.cutDendrogram(dendrogram, cut ?? {}));
  return { result, stages: [stage, cutting], backend: dendrogram.backend, dendrogram };
};

/** The classes of one threshold, without overlap, are a clustering. */
const byThreshold: Way = ({ options, metric }, points, call) =>
  inOneCall(async () => {
    const thresholds = [options.threshold as number];
    const { levels, backend } = await forel.thresholdClasses(points, { ...call, metric, thresholds });
    const [classes] = levels;
    const labels = new Int32Array(classes.reduce((rows, members) => rows + members.length, 0));
    classes.forEach((members, label) => {
      for (const row of members) labels[row] = label;
    });
    const sizes = Int32Array.from(classes, ({ length }) => length);
    return { method: 'thresholdClasses', metric, labels, sizes, backend };
  });

const WAYS: Readonly<Record<string, Way>> = {
  treeCut: byTree,
  linkage: byDendrogram,
  thresholdClasses: byThreshold,
};

const byChoice: Way = async (job, points, call) => {
  const { method, options, metric } = job;
  const [{ k, score, tried, scores, result }, stage] = await timed('choosing k', () =>
    forel.chooseK(points, { ...choiceOptions(method, options), ...call, metric }),
  );
  const choice = { k, [score]: scores[tried.indexOf(k)] };
  if (!(method in WAYS)) return { result, stages: [stage], backend: result.backend, choice };
  // The page draws the tree or dendrogram, which a choice does not return.
  const settled = job.cut ? { ...job, cut: { k } } : { ...job, options: { ...options, k } };
  const cut = await WAYS[method](settled, points, call);
  return { ...cut, stages: [stage, ...cut.stages], choice };
};

export const runMethod: Way = (job, points, call) => {
  const open = (job.cut ?? job.options).k === 'auto';
  return (open ? byChoice : (WAYS[job.method] ?? directly))(job, points, call);
};
