/** Decides where each file's outputs go, and refuses bad or clashing paths before any work. */
import { join, parse } from 'node:path';
import { invalid } from '../../base/errors.ts';
import { formatNamed, wrongFormat } from './formats.ts';
import { checkWritable, locate, redirection } from './places.ts';
import { checkReplaceable, isEarlierJson, isEarlierReport } from './replacing.ts';

export const OUTPUTS = ['model', 'summary', 'report', 'out'] as const;

export type OutputName = (typeof OUTPUTS)[number];

export type Paths = Partial<Record<OutputName, string>>;

export interface OutputSettings extends Paths {
  outDir?: string;
  /** Whether an output may replace any file that is not an input. */
  force?: boolean;
  /** The model to start from, which `model` alone may replace. */
  init?: string;
}

export interface Plan {
  /** Each input file's output paths. Without `out`, its main output goes to `shared`, or else to standard output. */
  paths: Paths[];
  /** The one file that takes a line of JSON from every input. */
  shared?: string;
}

const NAME = '{name}';
/**
 * The formats allowed for each output. `out` here is for JSON results; the format of rows is checked once their file is
 * read.
 */
const FORMATS = {
  model: ['JSON'],
  summary: ['CSV', 'GeoJSON'],
  report: ['HTML'],
  out: ['JSON', 'JSON Lines'],
};

function pathsFor(file: string, settings: OutputSettings, json: boolean): Paths {
  const { name, base } = parse(file.replace(/\.gz$/i, ''));
  const paths: Paths = {};
  for (const output of OUTPUTS) paths[output] = settings[output]?.replaceAll(NAME, () => name);
  if (settings.outDir === undefined) return paths;
  if (file === '-') throw invalid('standard input has no name to go by in --out-dir; give --out');
  const asCsv = /^(Parquet|Arrow|a workbook)$/.test(formatNamed(base) ?? '');
  return { ...paths, out: join(settings.outDir, json ? `${name}.json` : asCsv ? `${name}.csv` : base) };
}

async function locateInput(file: string): Promise<string | undefined> {
  return file === '-' ? redirection(0) : locate(file);
}

async function locateInputs(files: readonly string[]): Promise<Map<string | undefined, string>> {
  const inputs = new Map<string | undefined, string>();
  for (const file of files) inputs.set(await locateInput(file), file);
  return inputs;
}

/**
 * Plans and checks all outputs. `others` are further inputs, such as a model, that must not be overwritten. `json` is
 * whether the main output is JSON.
 */
export async function planOutputs(
  files: readonly string[],
  others: readonly string[],
  settings: OutputSettings,
  json: boolean,
): Promise<Plan> {
  const { out, outDir, init } = settings;
  const many = files.length > 1;
  if (outDir === '') throw invalid('--out-dir needs the name of a folder');
  if (many && !json && (out ?? outDir) === undefined) {
    throw invalid(`${files.length} files need --out-dir for their rows, or --json for a line each`);
  }
  const shared = many && json && !out?.includes(NAME) ? out : undefined;
  const own = shared === undefined ? settings : { ...settings, out: undefined };
  const paths = files.map((file) => pathsFor(file, own, json));

  const inputs = await locateInputs([...files, ...others]);
  const start = init === undefined ? undefined : await locateInput(init);
  const claims = new Map<string, { flag: string; file?: string }>();
  function claim(place: string | undefined, path: string, flag: string, file?: string): void {
    // Writing to a device or a pipe overwrites nothing.
    if (place === undefined) return;
    const input = inputs.get(place) ?? (place === start && flag !== '--model' ? init : undefined);
    if (input !== undefined) throw invalid(`${flag} would overwrite the input ${input}; choose another name`);
    const rival = claims.get(place);
    if (rival && rival.flag !== flag) throw invalid(`${rival.flag} and ${flag} both name ${path}`);
    if (rival) {
      const byName = flag === '--out-dir' || settings[flag.slice(2) as OutputName]?.includes(NAME);
      const cure = byName ? 'rename one, or run them apart' : `put ${NAME} in ${flag} for each file's name`;
      throw invalid(`${rival.file} and ${file} would both be written to ${path}; ${cure}`);
    }
    claims.set(place, { flag, file });
  }
  const contents: [output: OutputName, path: string, flag: string, file?: string][] = [];
  async function claimFile(output: OutputName, path: string, flag: string, file?: string): Promise<void> {
    await checkWritable(flag, path, outDir);
    claim(await locate(path), path, flag, file);
    if (output !== 'out' || json) contents.push([output, path, flag, file]);
  }

  if (shared !== undefined) await claimFile('out', shared, '--out');
  else if (paths[0].out === undefined) claim(redirection(1), 'standard output', 'standard output');
  for (const [at, file] of files.entries()) {
    for (const output of OUTPUTS.toReversed()) {
      const path = paths[at][output];
      const flag = output === 'out' && outDir !== undefined ? '--out-dir' : `--${output}`;
      if (path !== undefined) await claimFile(output, path, flag, file);
    }
  }
  for (const [output, path, flag, file] of contents) {
    // Rows, a summary and a model are checked once their input is read.
    if (!settings.force && (output === 'out' || output === 'report')) {
      const sources = file === undefined ? files : [file];
      await checkReplaceable(flag, path, (bytes) =>
        output === 'out' ? isEarlierJson(bytes, sources) : isEarlierReport(bytes, path, sources[0]),
      );
    }
    const named = formatNamed(path);
    if (named !== undefined && !FORMATS[output].includes(named))
      throw wrongFormat(flag, path, FORMATS[output]);
  }
  return { paths, shared };
}
