#!/usr/bin/env node
import { CommanderError } from 'commander';
import { isClosedPipe } from './files/write.ts';
import { interrupted } from './process/interruption.ts';
import { complain, isInputError } from './process/messages.ts';
import { buildProgram, withMethod } from './usage/program.ts';

const FAILED = 1;
const BAD_INPUT = 2;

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
  const program = buildProgram();
  await program.parseAsync(withMethod(program, process.argv.slice(2)), { from: 'user' });
} catch (error) {
  process.exitCode = exitStatus(error);
}
