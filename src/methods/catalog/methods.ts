import { CUTS } from './families/cuts.ts';
import { DENSITY } from './families/density.ts';
import { LINKAGES } from './families/linkages.ts';
import { MEASURES } from './families/measures.ts';
import { PARTITIONS } from './families/partitions.ts';
import { K, METRICS, SEED } from './options.ts';
import type { MethodEntry } from './types.ts';

const CLUSTER: MethodEntry = {
  name: 'cluster',
  title: 'Automatic',
  summary: 'Try the methods that suit, keep the best, and say why',
  options: [{ ...K, required: false, auto: false, default: 'found from the data' }, SEED],
  metrics: METRICS,
  weights: false,
  output: 'labels',
  example: 'customers.csv --report clusters.html',
};

/** The methods that the command line and the demo offer. Both build their options from these entries. */
export const METHODS: readonly MethodEntry[] = [
  CLUSTER,
  ...CUTS,
  ...PARTITIONS,
  ...LINKAGES,
  ...DENSITY,
  ...MEASURES,
];
