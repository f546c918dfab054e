import * as DEFAULTS from '../../base/defaults.ts';
import { CUTS } from './families/cuts.ts';
import { DENSITY } from './families/density.ts';
import { LINKAGES } from './families/linkages.ts';
import { MEASURES } from './families/measures.ts';
import { PARTITIONS } from './families/partitions.ts';
import { ALL_METRICS, K, SEED } from './options.ts';
import type { MethodEntry } from './types.ts';

const CLUSTER: MethodEntry = {
  name: 'cluster',
  title: 'Automatic',
  summary: 'Try the methods that suit, keep the best, and say why',
  options: [
    { ...K, required: false, auto: false, default: 'found from the data' },
    {
      name: 'alternative',
      kind: 'integer',
      min: 0,
      default: 'the best clustering',
      help: 'take this one of the alternatives, counted from 1',
    },
    SEED,
  ],
  metrics: ALL_METRICS,
  weights: false,
  output: 'labels',
  example: 'customers.csv --report clusters.html',
};

const LEIDEN: MethodEntry = {
  name: 'leiden',
  title: 'Leiden',
  summary: "Find communities in the graph of the rows' neighbours; suits embeddings and cells",
  options: [
    { ...K, required: false, auto: false, default: 'set by the resolution' },
    {
      name: 'resolution',
      kind: 'number',
      min: 0,
      default: `${DEFAULTS.resolution}, unless k is given`,
      help: 'a greater one gives more and smaller clusters',
    },
    {
      name: 'neighbors',
      kind: 'integer',
      min: 2,
      default: DEFAULTS.nearest,
      help: 'rows that each is tied to',
    },
    SEED,
  ],
  metrics: ALL_METRICS,
  weights: false,
  output: 'labels',
  example: 'embeddings.parquet --resolution 0.5',
};

/** The methods that the command line and the demo offer. Both build their options from these entries. */
export const METHODS: readonly MethodEntry[] = [
  CLUSTER,
  ...CUTS,
  ...PARTITIONS,
  ...LINKAGES,
  ...DENSITY,
  LEIDEN,
  ...MEASURES,
];
