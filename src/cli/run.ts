import { CommanderError } from 'commander';
import { isClosedPipe } from './files/write.ts';
import { interrupted } from './process/interruption.ts';
import { complain, isInputError, resetMessages } from './process/messages.ts';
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

/** A failed write to a standard stream fails the command, unless its reader has only left. */
export function onStreamError(error: Error): void {
  if (!isClosedPipe(error)) process.exitCode = FAILED;
}

/** Runs one command line, and sets `process.exitCode` if it fails. Tests call it many times in one process. */
export async function run(args: string[]): Promise<void> {
  resetMessages();
  try {
    const program = buildProgram();
    await program.parseAsync(withMethod(program, args), { from: 'user' });
  } catch (error) {
    process.exitCode = exitStatus(error);
  }
}
