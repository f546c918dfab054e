import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { ForelError, invalid } from '../../base/errors.ts';
import { checkLimit } from '../../table/limits.ts';
import { reason } from '../process/messages.ts';

let stdinTaken = false;

function takeStdin(): NodeJS.ReadStream {
  if (stdinTaken) throw invalid('standard input can be read only once; save it in a file');
  stdinTaken = true;
  return process.stdin;
}

/** The bytes of a file, or of standard input for "-". */
export async function readInput(path: string): Promise<Uint8Array> {
  try {
    if (path !== '-') checkLimit('bytes', (await stat(path)).size);
    const chunks: Buffer[] = [];
    let size = 0;
    // A pipe shows its size only as it is read.
    for await (const chunk of path === '-'
      ? takeStdin()
      : createReadStream(path, { highWaterMark: 1 << 20 })) {
      size += chunk.length;
      checkLimit('bytes', size);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    throw error instanceof ForelError ? error : invalid(reason(error as NodeJS.ErrnoException));
  }
}
