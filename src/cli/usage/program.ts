import { existsSync } from 'node:fs';
import { Command, type Option } from 'commander';
import { description, version } from '../../../package.json';
import { METHODS } from '../../methods/catalog/methods.ts';
import { kebabCase } from '../../methods/catalog/names.ts';
import { runDoctor } from '../commands/doctor.ts';
import { runMethod } from '../commands/method.ts';
import { runPredict } from '../commands/predict.ts';
import type { Settings } from '../commands/settings.ts';
import { printable } from '../process/messages.ts';
import { methodHelp, PREDICT_HELP, PROGRAM_HELP } from './help.ts';
import { browserOptions, optionGroups, predictGroups } from './options.ts';

const FILE_HELP =
  'CSV, TSV, JSON, JSON Lines, GeoJSON, .xlsx, Parquet, Arrow or .npy, gzipped or not; - is standard input';

function addOptions(command: Command, groups: Record<string, Option[]>, help: string): void {
  command.addHelpText('after', help);
  for (const [heading, options] of Object.entries(groups)) {
    for (const option of options) command.addOption(option.helpGroup(heading));
  }
}

export function buildProgram(): Command {
  const program = new Command('forel')
    .description(description)
    .usage('[method] <file...> [options]')
    .version(version)
    .commandsGroup('Commands:')
    .helpCommand(true)
    .commandsGroup('Methods:')
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: (text, write) => write(text.split('\n').map(printable).join('\n')) })
    .addHelpText('after', PROGRAM_HELP);
  for (const method of METHODS) {
    const command = program
      .command(kebabCase(method.name))
      .description(method.summary)
      .argument('<file...>', FILE_HELP)
      .action((files: string[], settings: Settings) => runMethod(method, files, settings));
    addOptions(command, optionGroups(method), methodHelp(method));
  }
  const predict = program
    .command('predict')
    .helpGroup('Models:')
    .description('Label the rows of a file by a saved model')
    .argument('<model>', 'a file that --model wrote')
    .argument('<file...>', FILE_HELP)
    .action(runPredict);
  addOptions(predict, predictGroups(), PREDICT_HELP);
  const doctor = program
    .command('doctor')
    .helpGroup('Commands:')
    .description('Show the browser and the WebGPU adapter, and how to get what is missing')
    .option(
      '--check',
      'run every kernel against the CPU, time both, and print a block to paste into an issue',
    )
    .action(runDoctor);
  for (const option of browserOptions()) doctor.addOption(option);
  return program;
}

/**
 * The arguments, with `cluster` put first if they name no method. A first word that is not a file is left as it is, to
 * be reported as an unknown method.
 */
export function withMethod(program: Command, args: string[]): string[] {
  const names = ['help', ...program.commands.map((command) => command.name())];
  const isFile = (arg: string): boolean =>
    arg === '-' || (!arg.startsWith('-') && (/[./\\]/.test(arg) || existsSync(arg)));
  const first = args.find((arg) => names.includes(arg) || isFile(arg));
  const isWord = /^[a-z][\w-]*$/i.test(args[0]) && first !== args[0];
  return first === undefined || isWord || names.includes(first) ? args : ['cluster', ...args];
}
