/** The examples and notes that follow the options in the help. */
import { METHODS } from '../../methods/catalog/methods.ts';
import { kebabCase } from '../../methods/catalog/names.ts';
import type { MethodEntry } from '../../methods/catalog/types.ts';
import { givesLabels } from './options.ts';

const MANY_FILES =
  "With many files, {name} in an output's path stands for each file's name without its extension.";
const LENGTHS = 'A length takes a unit: m, km, ft or mi between places, and sd in scaled columns.';
const EXIT_STATUS = 'Exit status: 0 done, 1 failed (of many files, any one), 2 bad usage or input.';
const PREDICT_EXAMPLE = '  forel predict model.json new.csv --out labelled.csv';

function example({ name, example }: MethodEntry): string {
  return `  forel ${kebabCase(name)} ${example}`;
}

/** The method's own example, then the same for a folder and with a report. */
function examples(method: MethodEntry): string {
  const [file, ...rest] = method.example.replace(/ --(out \S+|json)/, '').split(' ');
  const line = (files: string, outputs: string): string =>
    example({ ...method, example: [files, ...rest, outputs].join(' ') });
  return [
    example(method),
    line('exports/*.csv', '--out-dir results --timeout 600'),
    ...(givesLabels(method.output)
      ? [line(file, '--out out.csv --summary clusters.csv --report page.html')]
      : []),
  ].join('\n');
}

function commandHelp(examples: string): string {
  return `\nExamples:\n${examples}\n\n${MANY_FILES}\n${EXIT_STATUS}`;
}

export function methodHelp(method: MethodEntry): string {
  const lengths = method.options.some((option) => 'length' in option);
  return commandHelp(examples(method) + (lengths ? `\n\n${LENGTHS}` : ''));
}

export const PREDICT_HELP = commandHelp(PREDICT_EXAMPLE);

export const PROGRAM_HELP = `\nWith no method it is cluster: forel data.csv\n\nExamples:\n${METHODS.map(example).join('\n')}\n${PREDICT_EXAMPLE}\n\nFor a method's options: forel <method> --help`;
