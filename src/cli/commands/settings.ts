import { invalid } from '../../base/errors.ts';
import type { MethodEntry } from '../../methods/catalog/types.ts';
import { splitOptions } from '../../methods/catalog/values.ts';
import type { FeatureOptions } from '../../table/prepare/options.ts';
import type { Scale } from '../../table/prepare/scale.ts';
import type { ReadOptions } from '../../table/read.ts';
import type { BatchSettings } from './batch.ts';

/** The parsed command line. A method's own options are here too, under the library's names. */
export interface Settings extends BatchSettings, ReadOptions, FeatureOptions, Record<string, unknown> {
  scale: Scale;
  k?: number | 'auto';
  minK?: number;
  maxK?: number;
  radius?: number;
  json?: boolean;
}

/** Whether the run gives each row a cluster. */
export function labelsRows(method: MethodEntry, settings: Settings): boolean {
  return method.output === 'labels' || splitOptions(method, settings).cut !== undefined;
}

/** Whether the main output is the file's rows, and not JSON. */
export function writesRows(method: MethodEntry, settings: Settings): boolean {
  return !settings.json && (method.output === 'points' || labelsRows(method, settings));
}

/** The options that name a second table, each with its path. */
export function otherFiles({ options }: MethodEntry, settings: Settings): [name: string, path: string][] {
  return options
    .filter(({ kind, name }) => kind === 'points' && settings[name] !== undefined)
    .map(({ name }) => [name, String(settings[name])]);
}

/** Refuses, before any work, options that do not go together. */
export function checkSettings(method: MethodEntry, settings: Settings): void {
  const { k, minK = 2, maxK = Infinity, init } = settings;
  if (k === undefined && init === undefined && method.options.some((o) => o.name === 'k' && o.required)) {
    throw invalid("required option '-k, --k <number>' not specified");
  }
  if (k !== 'auto' && (settings.minK ?? settings.maxK)) throw invalid('--min-k and --max-k go with -k auto');
  if (minK > maxK) throw invalid(`--min-k ${minK} is above --max-k ${maxK}`);
  const extra = ['model', 'summary', 'report'].find((name) => settings[name] !== undefined);
  if (extra && !labelsRows(method, settings)) throw invalid(`--${extra} needs clusters; give -k or --height`);
}
