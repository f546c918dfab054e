#!/usr/bin/env node
import { Command, CommanderError, type Option } from 'commander';
import { description, version } from '../../package.json';
import { METHODS } from '../catalog/methods.ts';
import type { MethodEntry } from '../catalog/types.ts';
import { isClosedPipe } from './batch.ts';
import { runDoctor } from './doctor.ts';
import { interrupted } from './interruption.ts';
import { complain, isInputError, printable } from './messages.ts';
import { browserOptions, givesLabels, kebabCase, optionGroups, predictGroups } from './options.ts';
import { runPredict } from './predict.ts';
import { runMethod, type Settings } from './run.ts';

const FAILED = 1;
const BAD_INPUT = 2;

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

const MANY_FILES =
  "With many files, {name} in an output's path stands for each file's name without its extension.";
const EXIT_STATUS = 'Exit status: 0 done, 1 failed (of many files, any one), 2 bad usage or input.';
const PREDICT_EXAMPLE = '  forel predict model.json new.csv --out labelled.csv';
const FILE_HELP = 'CSV, TSV, JSON, JSON Lines, GeoJSON or .npy; - is standard input';

function addOptions(command: Command, groups: Record<string, Option[]>, example: string): void {
  command.addHelpText('after', `\nExamples:\n${example}\n\n${MANY_FILES}\n${EXIT_STATUS}`);
  for (const [heading, options] of Object.entries(groups)) {
    for (const option of options) command.addOption(option.helpGroup(heading));
  }
}

function buildProgram(): Command {
  const program = new Command('forel')
    .description(description)
    .usage('<method> <file...> [options]')
    .version(version)
    .commandsGroup('Commands:')
    .helpCommand(true)
    .commandsGroup('Methods:')
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: (text, write) => write(text.split('\n').map(printable).join('\n')) })
    .addHelpText(
      'after',
      `\nExamples:\n${METHODS.map(example).join('\n')}\n${PREDICT_EXAMPLE}\n\nFor a method's options: forel <method> --help`,
    );
  for (const method of METHODS) {
    const command = program
      .command(kebabCase(method.name))
      .description(method.summary)
      .argument('<file...>', FILE_HELP)
      .action((files: string[], settings: Settings) => runMethod(method, files, settings));
    addOptions(command, optionGroups(method), examples(method));
  }
  const predict = program
    .command('predict')
    .helpGroup('Models:')
    .description('Label the rows of a file by a saved model')
    .argument('<model>', 'a file that --model wrote')
    .argument('<file...>', FILE_HELP)
    .action(runPredict);
  addOptions(predict, predictGroups(), PREDICT_EXAMPLE);
  const doctor = program
    .command('doctor')
    .helpGroup('Commands:')
    .description('Show the browser and the WebGPU adapter, and how to get what is missing')
    .action(runDoctor);
  for (const option of browserOptions()) doctor.addOption(option);
  return program;
}

function exitStatus(error: unknown): number {
  // Commander has already said what was wrong.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_INPUT;
  if (isClosedPipe(error)) return 0;
  if (!interrupted.aborted) complain((error as Error).message);
  return isInputError(error) ? BAD_INPUT : FAILED;
}

for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (!isClosedPipe(error)) process.exitCode = FAILED;
  });
}

// A limit on file size should fail that write, and not end the process.
process.on('SIGXFSZ', () => {});

try {
  await buildProgram().parseAsync();
} catch (error) {
  process.exitCode = exitStatus(error);
}
