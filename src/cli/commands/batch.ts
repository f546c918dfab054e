/** Reads, processes and writes each file in order. With many files, one failure does not stop the others. */
import { mkdir } from 'node:fs/promises';
import { basename } from 'node:path';
import { ForelError } from '../../base/errors.ts';
import { type BackendSettings, Backends } from '../backends/backends.ts';
import { OUTPUTS, type OutputName, type OutputSettings, type Paths, type Plan } from '../files/plan.ts';
import { type Chunks, isClosedPipe, writeOutput } from '../files/write.ts';
import { interrupted, until } from '../process/interruption.ts';
import { complain, keepQuiet, nameFiles, printable, say } from '../process/messages.ts';
import { enableProgress } from '../process/progress.ts';
import { Task } from '../process/task.ts';
import { jsonLine } from '../results/json.ts';

export interface BatchSettings extends BackendSettings, OutputSettings {
  timeout?: number;
  quiet?: boolean;
}

/** One file's outputs, before any is written. */
export interface Products extends Partial<Record<OutputName, Chunks>> {
  /** The result in words. It is printed last, so that it stays in view below any rows. */
  result?: string;
}

/** What the work on one file of a batch needs. */
export interface FileRun {
  task: Task;
  backends: Backends;
  paths: Paths;
}

function failureLine(file: string, error: Error): Chunks {
  const code =
    error instanceof ForelError ? error.code : error.name === 'TimeoutError' ? 'timeout' : 'failed';
  return jsonLine({ error: { code, message: error.message }, run: { file } });
}

export async function runBatch(
  files: readonly string[],
  { paths, shared }: Plan,
  settings: BatchSettings,
  work: (fileRun: FileRun) => Promise<Products>,
): Promise<void> {
  const { outDir, timeout, quiet } = settings;
  const many = files.length > 1;
  const lines: (Uint8Array | string)[] = [];
  const failed: string[] = [];
  const backends = await Backends.find(settings);
  if (many) nameFiles();
  if (quiet) keepQuiet();
  else await enableProgress();

  async function emit(path: string | undefined, chunks: Chunks): Promise<void> {
    if (path !== undefined || shared === undefined) return until(interrupted, writeOutput(path, chunks));
    for (const chunk of chunks) lines.push(chunk);
  }

  async function runFile(file: string, at: number): Promise<void> {
    const place = many ? `${at + 1}/${files.length} ` : '';
    const task = new Task(file, place + printable(basename(file)), timeout);
    let products: Products;
    try {
      products = await until(task.signal, work({ task, backends, paths: paths[at] }));
      task.check();
    } finally {
      task.end();
      // After a timeout, a pipe that stays open would keep the process alive.
      if (file === '-') process.stdin.destroy();
    }
    if (outDir !== undefined) await mkdir(outDir, { recursive: true });
    // A closed pipe ends the command only if it is that of the main output, which is written last.
    let readerLeft: unknown;
    for (const output of OUTPUTS) {
      if (!products[output]) continue;
      await emit(paths[at][output], products[output]).catch((error) => {
        if (!isClosedPipe(error)) throw error;
        if (output === 'out') readerLeft = error;
      });
    }
    if (products.result) task.say(products.result);
    if (readerLeft) throw readerLeft;
  }

  try {
    for (const [at, file] of files.entries()) {
      await runFile(file, at).catch((error: Error) => {
        if (!many || interrupted.aborted || isClosedPipe(error)) throw error;
        failed.push(file);
        complain(error.message.startsWith(`${file}: `) ? error.message : `${file}: ${error.message}`);
        return paths[at].out === undefined ? emit(undefined, failureLine(file, error)) : undefined;
      });
    }
    if (shared !== undefined) await writeOutput(shared, lines);
  } catch (error) {
    if (!isClosedPipe(error) || failed.length === 0) throw error;
  } finally {
    await backends.end();
  }
  if (failed.length > 0)
    throw new Error(`${failed.length} of ${files.length} files failed: ${failed.join(', ')}`);
  if (many) say(`Finished all ${files.length} files.`);
}
