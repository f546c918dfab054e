#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { METHODS } from '../catalog/methods.ts';
import type { MethodEntry } from '../catalog/types.ts';
import { ForelError } from '../errors.ts';
import { say } from './messages.ts';
import { kebabCase, optionGroups } from './options.ts';
import { runMethod, type Settings } from './run.ts';

const FAILED = 1;
const BAD_INPUT = 2;

function example({ name, example }: MethodEntry): string {
  return `  forel ${kebabCase(name)} ${example}`;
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
      `\nExamples:\n${METHODS.map(example).join('\n')}\n\nFor a method's options: forel <method> --help`,
    );
  for (const method of METHODS) {
    const command = program
      .command(kebabCase(method.name))
      .description(method.summary)
      .argument('<file>', 'a CSV or TSV file, in UTF-8')
      .addHelpText(
        'after',
        `\nExample:\n${example(method)}\n\nExit status: 0 done, 1 failed, 2 bad usage or input.`,
      )
      .action((file: string, settings: Settings) => runMethod(method, file, settings));
    for (const [heading, options] of Object.entries(optionGroups(method))) {
      for (const option of options) command.addOption(option.helpGroup(heading));
    }
  }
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
