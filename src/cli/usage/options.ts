/** A method's command-line options: its own, from the catalog, and those that all share. */

import { Option } from 'commander';
import { kebabCase } from '../../methods/catalog/names.ts';
import { K_RANGE } from '../../methods/catalog/options.ts';
import type { MethodEntry, OptionEntry } from '../../methods/catalog/types.ts';
import { MISSING_RULES } from '../../table/prepare/options.ts';
import { SCALES } from '../../table/prepare/scale.ts';
import { BACKENDS } from '../backends/backends.ts';
import { collect, readDelimiter, readLength, readMetric, readNumber, readSeconds } from './values.ts';

/** The command-line option for a catalog entry. Its default is only shown in the help; the library applies it. */
function ownOption(entry: OptionEntry): Option {
  const flag = `${entry.name.length === 1 ? `-${entry.name}, ` : ''}--${kebabCase(entry.name)}`;
  switch (entry.kind) {
    case 'flag':
      return new Option(flag, entry.help);
    case 'points':
      return new Option(`${flag} <file>`, entry.help);
    case 'choice':
      return new Option(`${flag} <name>`, `${entry.help}; by default ${entry.choices[0]}`).choices(
        entry.choices,
      );
    default: {
      const usual = entry.default === undefined ? '' : ` (default: ${entry.default})`;
      const help =
        entry.help + (entry.auto ? ', or auto to choose it' : '') + (entry.required ? ' (required)' : usual);
      const read = entry.length ? readLength : readNumber;
      if (entry.kind === 'numbers') {
        return new Option(`${flag} <a,b>`, help).argParser((text) =>
          text.split(',').map((item) => read(entry, item.trim())),
        );
      }
      return new Option(`${flag} <${entry.length ? 'length' : 'number'}>`, help).argParser((text) =>
        entry.auto && text === 'auto' ? text : read(entry, text),
      );
    }
  }
}

function ownOptions({ options, start }: MethodEntry): Option[] {
  return options.map((entry) => {
    const rivals = options.filter((other) => other !== entry && other.cuts && entry.cuts);
    // A model given to --init can supply k, so `checkSettings` checks for k instead.
    return ownOption(entry)
      .makeOptionMandatory(Boolean(entry.required) && !(start && entry.name === 'k'))
      .conflicts(rivals.map(({ name }) => name));
  });
}

function rangeOptions({ options }: MethodEntry): Option[] {
  return options.some((option) => 'auto' in option && option.auto) ? K_RANGE.map(ownOption) : [];
}

function modelOptions({ output, start }: MethodEntry): Option[] {
  const from = start === 'init' ? 'centres' : 'clusters';
  return [
    ...(givesLabels(output) ? [new Option('--model <file>', 'save a model here, for forel predict')] : []),
    ...(start
      ? [
          new Option(
            '--init <file>',
            `start from this model's columns, scaling and ${from}; -k may be left out`,
          ),
        ]
      : []),
  ];
}

export function givesLabels(output: MethodEntry['output']): boolean {
  return output === 'labels' || output === 'dendrogram';
}

function columnOptions(usual: string): Option[] {
  return [
    new Option('--columns <a,b>', `the features (default: ${usual})`).argParser(collect),
    new Option('--exclude <a,b>', 'columns to leave out').argParser(collect),
    new Option(
      '--categories',
      'use the columns of text that have few levels (default: if they outnumber the measurements)',
    ),
    new Option('--no-categories', 'leave them out'),
    new Option('--missing <rule>', 'fill a gap in a measurement (the default), or skip its row').choices(
      MISSING_RULES,
    ),
  ];
}

function readingOptions(): Option[] {
  return [
    new Option('--encoding <name>', 'such as utf-8 or windows-1252, if the guess is wrong'),
    new Option('--delimiter <mark>', 'what separates cells: a mark, tab or space').argParser(readDelimiter),
    new Option('--skip <lines>', 'the number of lines above the table').argParser((text) =>
      readNumber({ kind: 'integer', min: 0 }, text),
    ),
    new Option('--records <field>', 'the field of a JSON object that holds the rows'),
    new Option('--sheet <name>', 'the sheet of a workbook that holds the rows'),
    new Option('--decimal <mark>', 'the decimal mark, if the cells leave it open').choices(['.', ',']),
    new Option('--header', 'the first line holds column names, even if they are numbers'),
    new Option('--no-header', 'the first line holds data'),
  ];
}

function outputOptions(output: MethodEntry['output']): Option[] {
  return [
    new Option('-o, --out <file>', 'write here, not to standard output'),
    new Option('--out-dir <folder>', "write each file's output here, under the file's name").conflicts('out'),
    new Option('--force', 'let an output replace any file that is not an input'),
    new Option(
      '--json',
      givesLabels(output) || output === 'points'
        ? 'give one line of JSON a file, in place of the rows'
        : 'give JSON, as this command always does',
    ),
  ];
}

function overviewOptions({ output }: MethodEntry): Option[] {
  if (!givesLabels(output)) return [];
  return [
    new Option(
      '--summary <file>',
      "write each cluster's size, centre and description as CSV, or with its outline as .geojson",
    ),
    new Option('--report <file>', "write a self-contained HTML page: plot, sizes, each cluster's profile"),
  ];
}

export function browserOptions(): Option[] {
  return [
    new Option('--require-hardware', 'fail unless WebGPU has a real GPU'),
    new Option('--chrome <path>', 'the browser to use (default: CHROME_PATH, else the one installed)'),
    new Option('--chrome-arg <flag>', 'an extra flag for the browser; may be repeated').argParser(collect),
  ];
}

function runningOptions(): Option[] {
  return [
    new Option('--backend <name>', 'webgpu runs in headless Chrome; auto moves there when a job is long')
      .choices(BACKENDS)
      .default('auto'),
    new Option('--threads <count>', 'the most threads for the CPU backend (default: one a core)').argParser(
      (text) => readNumber({ kind: 'integer', min: 1 }, text),
    ),
    ...browserOptions(),
    new Option('--timeout <seconds>', 'fail a file that takes longer (default: no limit)').argParser(
      readSeconds,
    ),
    new Option('-q, --quiet', 'print only errors'),
  ];
}

/** The options by the heading under which the help lists them. */
export function optionGroups(method: MethodEntry): Record<string, Option[]> {
  const metricHelp = `${method.metrics.join(', ')}, or {"quadratic":ROWS} as JSON (default: what suits the features)`;
  return {
    'Method:': [
      ...ownOptions(method),
      ...rangeOptions(method),
      new Option('--metric <name>', metricHelp).argParser((text) => readMetric(method, text)),
    ],
    'Input:': [
      ...columnOptions('every measured numeric column'),
      new Option('--keep-codes', 'take numbers such as -999 as they are, and not as gaps'),
      ...(method.weights ? [new Option('--weights <column>', 'the column of masses')] : []),
      new Option(
        '--scale <rule>',
        'auto standardises columns of very unequal spread; those of one kind keep their proportions',
      )
        .choices(SCALES)
        .default('auto'),
      ...readingOptions(),
    ],
    'Output:': [...outputOptions(method.output), ...overviewOptions(method)],
    'Model:': modelOptions(method),
    'Running:': runningOptions(),
  };
}

export function predictGroups(): Record<string, Option[]> {
  return {
    'Input:': [...columnOptions('those that the model names'), ...readingOptions()],
    'Output:': outputOptions('labels'),
    'Running:': runningOptions(),
  };
}
