// Runs a method for one k after another, doing once the work that all k share.

import { type CallOptions, checkOptions } from '../../backend/call.ts';
import { ForelError, invalid } from '../../base/errors.ts';
import type { Clustering, Origin, Points } from '../../base/types.ts';
import { isodata } from '../adaptive/isodata.ts';
import { macqueen } from '../adaptive/macqueen.ts';
import { cappedLinkage } from '../capped/capped-linkage.ts';
import { forelTree } from '../forel/forel-tree.ts';
import { kmeans } from '../kmeans/kmeans.ts';
import { cutDendrogram } from '../linkage/cut-dendrogram.ts';
import { type LinkageOptions, linkage } from '../linkage/linkage.ts';
import { referenceSets } from '../mean-distances/reference-sets.ts';
import { thorndike } from '../mean-distances/thorndike.ts';
import { gaussianMixture } from '../mixture/gaussian-mixture.ts';
import { type DensityLinkageOptions, densityLinkage } from '../thresholds/density-linkage.ts';
import { linkClusters } from '../thresholds/link-clusters.ts';
import { minSum } from '../transfer/min-sum.ts';
import { transfer } from '../transfer/transfer.ts';
import { spanningTree } from '../tree-cut/spanning-tree.ts';
import { readSettings, type TreeCutOptions, treeCut } from '../tree-cut/tree-cut.ts';

/** The clustering for one k. `call` holds the context, the signal and the progress of that step. */
type Step<Result> = (k: number, call: CallOptions) => Promise<Result>;

/** Does the work that all k share, and returns the function that clusters for each k. */
type Series<Options, Result> = (points: Points, options: Options, call: CallOptions) => Promise<Step<Result>>;

type Own<Options> = Omit<Options, 'k' | 'init' | 'initialLabels' | keyof CallOptions>;

/** The series of a method that shares no work between values of k. */
function afresh<Options, Result>(
  method: (points: Points, options: Options) => Promise<Result>,
): Series<Own<Options>, Result> {
  return async (points, options) => (k, call) => method(points, { ...options, ...call, k } as Options);
}

async function treeCuts(points: Points, { metric, ...options }: Own<TreeCutOptions>, call: CallOptions) {
  // Check the options first, so that a bad one fails before the tree is built.
  checkOptions('treeCut', options as CallOptions, ['minClusterSize', 'criterion', 'searchBudget', 'metric']);
  readSettings({ ...options, k: 1 }, 1);
  const tree = await spanningTree(points, { ...call, metric });
  return (k: number, step: CallOptions) => treeCut(tree, { ...options, ...step, k });
}

async function dendrogramCuts(
  points: Points,
  {
    linkage: method,
    ...options
  }: Omit<Own<LinkageOptions>, 'method'> & { linkage?: LinkageOptions['method'] },
  call: CallOptions,
) {
  const dendrogram = await linkage(points, { ...options, ...call, method }).catch((error: unknown) => {
    const misnamed = error instanceof ForelError && error.message.startsWith('method must');
    throw misnamed ? invalid(error.message.replace('method', 'linkage')) : error;
  });
  return async (k: number) => cutDendrogram(dendrogram, { k });
}

async function densityCuts(
  points: Points,
  options: Own<DensityLinkageOptions>,
  call: CallOptions,
): Promise<Step<Clustering & Origin>> {
  const groups = await densityLinkage(points, { ...options, ...call, onProgress: undefined });
  const tree = await spanningTree(points, { ...call, metric: options.metric });
  return async (k) => ({ ...groups, ...linkClusters(groups, tree, k) });
}

/** The methods that take `k`. The first is the default. */
export const SERIES = {
  kmeans: /* @__PURE__ */ afresh(kmeans),
  treeCut: treeCuts,
  linkage: dendrogramCuts,
  forelTree: /* @__PURE__ */ afresh(forelTree),
  minSum: /* @__PURE__ */ afresh(minSum),
  transfer: /* @__PURE__ */ afresh(transfer),
  thorndike: /* @__PURE__ */ afresh(thorndike),
  macqueen: /* @__PURE__ */ afresh(macqueen),
  isodata: /* @__PURE__ */ afresh(isodata),
  referenceSets: /* @__PURE__ */ afresh(referenceSets),
  cappedLinkage: /* @__PURE__ */ afresh(cappedLinkage),
  densityLinkage: densityCuts,
  gaussianMixture: /* @__PURE__ */ afresh(gaussianMixture),
};

export type MethodWithK = keyof typeof SERIES;
export type OptionsOf<Name extends MethodWithK> = Parameters<(typeof SERIES)[Name]>[1];
export type ResultOf<Name extends MethodWithK> = Awaited<
  ReturnType<Awaited<ReturnType<(typeof SERIES)[Name]>>>
>;

export type AnySeries = Series<object, Clustering & Origin>;
