import { CUTS } from './families/cuts.ts';
import { DENSITY } from './families/density.ts';
import { LINKAGES } from './families/linkages.ts';
import { MEASURES } from './families/measures.ts';
import { PARTITIONS } from './families/partitions.ts';
import type { MethodEntry } from './types.ts';

/** The methods that the command line and the demo offer. Both build their options from these entries. */
export const METHODS: readonly MethodEntry[] = [...CUTS, ...PARTITIONS, ...LINKAGES, ...DENSITY, ...MEASURES];
