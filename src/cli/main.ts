#!/usr/bin/env node
import { Command, CommanderError, type Option } from 'commander';
import { description, version } from '../../package.json';
import { METHODS } from '../catalog/methods.ts';
import type { MethodEntry } from '../catalog/types.ts';
import { ForelError } from '../errors.ts';
import { say } from './messages.ts';
import { kebabCase, optionGroups, predictGroups } from './options.ts';
import { runPredict } from './predict.ts';
import { runMethod, type Settings } from './run.ts';

const FAILED = 1;
const BAD_INPUT = 2;

function example({ name, example }: MethodEntry): string {
  return `  forel ${kebabCase(name)} ${example}`;
}

const PREDICT_EXAMPLE = '  forel predict model.json new.csv --out labelled.csv';
const FILE_HELP = 'a CSV or TSV file, in UTF-8';

function addOptions(command: Command, groups: Record<string, Option[]>, example: string): void {
  command.addHelpText(
    'after',
    `\nExample:\n${example}\n\nExit status: 0 done, 1 failed, 2 bad usage or input.`,
  );
  for (const [heading, options] of Object.entries(groups)) {
    for (const option of options) command.addOption(option.helpGroup(heading));
  }
}

function buildProgram(): Command {
  const program = new Command('forel')
    .description(description)
    .usage('<method> <file> [options]')
    .version(version)
    .commandsGroup('Methods:')
    .helpCommand(true)
    .exitOverride()
    .addHelpText(
      'after',
      `\nExamples:\n${METHODS.map(example).join('\n')}\n${PREDICT_EXAMPLE}\n\nFor a method's options: forel <method> --help`,
    );
  for (const method of METHODS) {
    const command = program
      .command(kebabCase(method.name))
      .description(method.summary)
      .argument('<file>', FILE_HELP)
      .action((file: string, settings: Settings) => runMethod(method, file, settings));
    addOptions(command, optionGroups(method), example(method));
  }
  const predict = program
    .command('predict')
    .helpGroup('Models:')
    .description('Label the rows of a file by a saved model')
    .argument('<model>', 'a file that --model wrote')
    .argument('<file>', FILE_HELP)
    .action(runPredict);
  addOptions(predict, predictGroups(), PREDICT_EXAMPLE);
  return program;
}

/** A reader such as `head` may leave early, which is no fault. */
function isClosedPipe(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'EPIPE';
}

function exitStatus(error: unknown): number {
  // Commander has already said what was wrong.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_INPUT;
  if (isClosedPipe(error)) return 0;
  say(`error: ${(error as Error).message}`);
  return error instanceof ForelError && ['invalid-input', 'too-large'].includes(error.code)
    ? BAD_INPUT
    : FAILED;
}

for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (!isClosedPipe(error)) process.exitCode = FAILED;
  });
}

try {
  await buildProgram().parseAsync();
} catch (error) {
  process.exitCode = exitStatus(error);
}
