/** Code that repeats a run. Whatever the page chose, such as a radius or k, is written out. */

import { METHODS } from '../../../src/methods/catalog/methods.ts';
import { kebabCase } from '../../../src/methods/catalog/names.ts';
import { splitUnit } from '../../../src/table/prepare/places.ts';
import { derivedName, fileNameOf } from '../job/names.ts';
import type { Job, Outcome } from '../job/protocol.ts';

type Run = Pick<Outcome, 'suggested' | 'scaled' | 'metric' | 'extension' | 'place' | 'distances'>;
type Options = Record<string, unknown>;

function settledOptions(job: Job, { suggested, metric }: Run): { options: Options; cut?: Options } {
  const { k, height, ...lengths } = suggested;
  const choose = (given: Options): Options => (given.k === 'auto' ? { ...given, k } : given);
  const { threshold, ...options } = choose({ ...job.options, ...lengths });
  if (threshold !== undefined) options.thresholds = [threshold];
  if (job.metric || metric !== 'euclidean') options.metric = metric;
  return { options, cut: height === undefined ? job.cut && choose(job.cut) : { height } };
}

/** One word of a POSIX shell. Control characters are spelt out, since a terminal would act on them when pasted. */
function quote(text: string): string {
  if (/^[\w./+-]+$/.test(text)) return text;
  const spelt = (run: string): string =>
    Array.from(new TextEncoder().encode(run), (byte) => `\\x${byte.toString(16).padStart(2, '0')}`).join('');
  return `'${text.replaceAll("'", "'\\''").replace(/\p{Cc}+/gu, (run) => `'$'${spelt(run)}''`)}'`;
}

function flag([name, value]: [string, unknown]): string[] {
  if (value === undefined) return [];
  if (typeof value === 'boolean') return [`--${value ? '' : 'no-'}${kebabCase(name)}`];
  const text = String(value);
  return [
    name === 'k'
      ? `-k ${quote(text)}`
      : `--${kebabCase(name)}${text.startsWith('-') ? '=' : ' '}${quote(text)}`,
  ];
}

/** A name that starts with a dash would pass for an option. */
function path(name: string): string {
  return name.replace(/^-/, './-');
}

export function commandFor(job: Job, run: Run): string {
  const { options, cut } = settledOptions(job, run);
  // To the command, a bare height under Ward is a chord, so a height between places is given its unit.
  if (cut?.height !== undefined && run.metric === 'haversine') {
    const [digits, unit = 'm'] = splitUnit(String(job.cut?.height));
    if (Number.isFinite(Number(digits))) cut.height = Number(digits) + unit;
  }
  const { weights, format, scale, missing } = job.reading;
  const columns = run.place ?? job.reading.columns ?? [];
  const out = options.thresholds
    ? derivedName(job.source, 'classes', '.json')
    : derivedName(job.source, 'clustered', run.extension);
  const lengths = METHODS.flatMap((method) =>
    method.options.flatMap((option) => ('length' in option ? option.name : [])),
  );
  const inUnits = ([name, value]: [string, unknown]): [string, unknown] => [
    name,
    run.scaled && lengths.includes(name) && Number.isFinite(Number(value)) ? `${value}sd` : value,
  ];
  const entries = [
    ...Object.entries({ ...options, ...cut }).map(inUnits),
    ...columns.map((name): [string, string] => ['columns', name]),
    ...Object.entries({
      weights,
      missing,
      ...format,
      scale,
      out: path(out),
    }),
  ];
  return ['forel', kebabCase(job.method), quote(path(fileNameOf(job.source))), ...entries.flatMap(flag)].join(
    ' ',
  );
}

/** The file that the script reads. */
export const POINTS_FILE = 'points.json';

function literal(options: Options, ...names: string[]): string {
  const fields = Object.entries(options).map(
    // JSON has no Infinity.
    ([name, value]) => `${name}: ${typeof value === 'number' ? value : JSON.stringify(value)}`,
  );
  return `{ ${[...fields, ...names].join(', ')} }`.replace('{  }', '{}');
}

export function scriptFor(job: Job, run: Run): string {
  const { options, cut } = settledOptions(job, run);
  const weights = job.reading.weights === undefined ? [] : ['weights'];
  const input = run.distances ? ['condensed', 'size'] : ['data', 'dimensions'];
  const call = `await ${job.method}(${literal({}, ...input)}, ${literal(options, ...weights)})`;
  const given = options.thresholds ? 'levels' : 'labels';
  return [
    "import { readFileSync } from 'node:fs';",
    `import { ${cut ? 'cutDendrogram, ' : ''}${job.method} } from 'forel';`,
    '',
    `const ${literal({}, ...input, 'rows', ...weights)} = JSON.parse(readFileSync('${POINTS_FILE}', 'utf8'));`,
    ...(cut
      ? [`const dendrogram = ${call};`, `const { labels } = cutDendrogram(dendrogram, ${literal(cut)});`]
      : [`const { ${given} } = ${call};`]),
    given === 'labels'
      ? "console.log(rows.map((row, point) => [row, labels[point]]).join('\\n'));"
      : "console.log(levels[0].map((points) => points.map((point) => rows[point])).join('\\n'));",
  ].join('\n');
}
