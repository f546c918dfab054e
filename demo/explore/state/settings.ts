/** What the user has set for one source, and the job that this asks for. Values that a run suggests are not stored. */
import { ALL_METRICS } from '../../../src/methods/catalog/options.ts';
import type { MethodEntry, OptionEntry, PointsOption } from '../../../src/methods/catalog/types.ts';
import { splitOptions } from '../../../src/methods/catalog/values.ts';
import type { Sample } from '../../samples.ts';
import { offered } from '../job/offered.ts';
import type { Job, Reading, View } from '../job/protocol.ts';
import { FORMAT, formatOf } from './format.ts';

/** The text of each control that is not at its default, by the control's name in a link. */
type Texts = Readonly<Partial<Record<string, string>>>;

export interface Settings {
  method: string;
  /** The size of a sample. */
  rows: number;
  /** The values that all methods share: those in `SHARED`, and k. */
  shared: Texts;
  /** Each method's own options. */
  options: Readonly<Record<string, Texts>>;
  /** Absent until the user ticks or unticks one. */
  columns?: string[];
  /** The k to use until the user sets one: the sample's number of groups, or the last k that a run found. */
  usualK: number;
}

export type FieldOption = Exclude<OptionEntry, PointsOption>;

export const ROW_COUNTS = [150, 600, 1000, 5000, 20_000, 100_000, 400_000];
export const FIRST: Settings = { method: 'cluster', rows: 600, shared: {}, options: {}, usualK: 3 };

/** The values that each takes besides its default, or `undefined` if it takes any text. */
export const SHARED: Readonly<Record<string, readonly string[] | undefined>> = {
  metric: ALL_METRICS,
  scale: ['standard', 'none'],
  missing: ['skip'],
  weights: undefined,
  swap: ['true'],
  view: ['map', 'components'],
  alternative: undefined,
  ...Object.fromEntries(
    Object.entries(FORMAT).map(([name, { choices }]) => [name, choices && Object.keys(choices)]),
  ),
};

/** The options that have a field. The alternatives have buttons instead. */
export function optionsOf({ options }: MethodEntry): FieldOption[] {
  return options.filter((option) => option.kind !== 'points').filter(({ name }) => name !== 'alternative');
}

/** An option's name in the settings and in a link, where `method` is taken. */
export const nameOf = ({ name }: FieldOption): string => (name === 'method' ? 'linkage' : name);

/** Whether the method finds k by itself, and not through `chooseK`. */
export function findsK(method: string): boolean {
  return offered(method).options.some((option) => option.name === 'k' && !('auto' in option && option.auto));
}

/** What the option's field holds, apart from a suggested value. */
export function textOf({ method, shared, options, usualK }: Settings, name: string): string {
  const own = options[method]?.[name];
  if (name === 'k') return own ?? (findsK(method) ? 'auto' : (shared.k ?? String(usualK)));
  // The power mean has no default exponent, and should not open by asking for one.
  return own ?? (name === 'exponent' ? '2' : '');
}

function withOptions(settings: Settings, texts: Texts): Settings {
  const { method, options } = settings;
  return { ...settings, options: { ...options, [method]: { ...options[method], ...texts } } };
}

/** Methods share k. An empty k, and the k of a method that can find its own, stay with that method. */
function withK(settings: Settings, k: string): Settings {
  const finds = findsK(settings.method);
  const shared = k === '' || (finds && k === 'auto') ? settings.shared : { ...settings.shared, k };
  // A height takes the place of k, until k is set again.
  return withOptions({ ...settings, shared }, { k: finds || k === '' ? k : undefined, height: undefined });
}

/** Sets the control of this name. A text that is not among the control's choices gives its default. */
export function withText(settings: Settings, name: string, text: string): Settings {
  const among = (choices?: readonly string[]): string | undefined =>
    text.trim() !== '' && (choices?.includes(text) ?? true) ? text : undefined;
  if (name === 'method') return { ...settings, method: offered(text).name };
  if (name === 'rows') return { ...settings, rows: ROW_COUNTS.find((rows) => rows === +text) ?? FIRST.rows };
  if (name === 'k') return withK(settings, text);
  if (name in SHARED) {
    // A column is a feature or the weights, never both.
    const columns = name === 'weights' ? settings.columns?.filter((each) => each !== text) : settings.columns;
    return { ...settings, columns, shared: { ...settings.shared, [name]: among(SHARED[name]) } };
  }
  const option = optionsOf(offered(settings.method)).find((each) => nameOf(each) === name);
  const choices = option?.kind === 'choice' ? option.choices.slice(1) : undefined;
  return withOptions(settings, { [name]: among(option?.kind === 'flag' ? ['true'] : choices) });
}

export function withColumns(settings: Settings, columns: string[] | undefined): Settings {
  const { weights } = settings.shared;
  return {
    ...(weights && columns?.includes(weights) ? withText(settings, 'weights', '') : settings),
    columns,
  };
}

/** The first settings of a source: the method in use, with those of its options that suit any data. */
export function carriedOver(from: Settings, sample?: Sample): Settings {
  const { method, rows, shared, usualK } = from;
  const kept = optionsOf(offered(method))
    .filter((option) => option.name !== 'k' && !('length' in option))
    .map((option) => [nameOf(option), from.options[method]?.[nameOf(option)]]);
  return {
    method,
    rows,
    shared: { k: shared.k === 'auto' ? 'auto' : undefined },
    options: { [method]: Object.fromEntries(kept) },
    usualK: sample?.groups ?? (Number(shared.k) || usualK),
  };
}

/** Text that is no number is passed on as typed, so that the error names the option and the text. */
function parse({ kind }: FieldOption, text: string): unknown {
  if (text === '') return undefined;
  if (kind === 'flag') return true;
  return Number.isNaN(Number(text)) ? text : Number(text);
}

export function requestOf(settings: Settings): Omit<Job, 'source' | 'backend'> {
  const { shared, columns } = settings;
  const method = offered(settings.method);
  const values: Record<string, unknown> = { alternative: Number(shared.alternative) || undefined };
  const openLengths: Job['openLengths'] = {};
  for (const option of optionsOf(method)) {
    values[option.name] = parse(option, textOf(settings, nameOf(option)));
    if (option.required && 'length' in option && option.length && values[option.name] === undefined)
      openLengths[option.name] = option.length;
  }
  if (values.method !== 'power') values.exponent = undefined;
  const open = findsK(method.name) && values.k === 'auto';
  if (open || values.height !== undefined || values.criterion === 'concentration') values.k = undefined;
  return {
    method: method.name,
    ...splitOptions(method, values),
    openLengths,
    metric: method.metrics.find((name) => name === shared.metric),
    view: shared.view as View,
    reading: {
      columns,
      weights: method.weights ? shared.weights : undefined,
      scale: shared.scale as Reading['scale'],
      missing: shared.missing as Reading['missing'],
      swap: shared.swap !== undefined,
      format: formatOf(shared),
    },
  };
}
