/** Runs the built command, which `npm test` builds first. */
import { type ChildProcessWithoutNullStreams as Child, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Writable } from 'node:stream';
import { afterAll, afterEach, expect, vi } from 'vitest';
import { findChrome } from '../../src/cli/chrome/find.ts';

export const COMMAND = resolve('dist/cli.js');
const RUN = resolve('dist/cli/index.js');

export interface Outcome {
  /** The exit status, or the signal that ended it. */
  status: number | string;
  out: string;
  err: string;
}

export interface ProcessOptions {
  env?: NodeJS.ProcessEnv;
  nodeArgs?: string[];
  input?: Uint8Array | string;
  /** Of standard output. */
  encoding?: BufferEncoding;
  /** These see the streams as they come. */
  onOutput?(text: string, child: Child): void;
  onMessage?(text: string, child: Child): void;
}

/** Arguments in one string are split at spaces. */
const wordsOf = (args: string | string[]): string[] => (typeof args === 'string' ? args.split(' ') : args);

/** Collects what is written to a standard stream, until the returned function is called for the text. */
function capture(name: 'stdout' | 'stderr'): () => string {
  const chunks: Buffer[] = [];
  const stream = new Writable({
    write(chunk, _, done) {
      chunks.push(Buffer.from(chunk));
      done();
    },
  });
  const spy = vi.spyOn(process, name, 'get').mockReturnValue(stream as never);
  return () => {
    spy.mockRestore();
    return Buffer.concat(chunks).toString();
  };
}

/** A folder that lasts as long as the test file, and the command run in it. */
export function workspace() {
  const folder = mkdtempSync(join(tmpdir(), 'forel-'));
  const children: Child[] = [];
  afterEach(() => {
    for (const child of children.splice(0)) child.kill();
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  const at = (name: string): string => join(folder, name);
  const read = (name: string): string => readFileSync(at(name), 'utf8');
  const list = (name: string): string[] => readdirSync(at(name)).sort();

  function write(name: string, content: Uint8Array | string, mode?: number): string {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content, { mode });
    return at(name);
  }

  const script = (name: string, body: string): string => write(name, `#!/bin/sh\n${body}\n`, 0o755);

  /** Puts a program before Chrome that records the process of each start. */
  async function watchChrome(name: string): Promise<() => number[]> {
    script(name, `echo $$ >> "$0.pids"\nexec "${await findChrome()}" "$@"`);
    return () => read(`${name}.pids`).trim().split('\n').map(Number);
  }

  /** Runs the command in this process, which is much quicker than starting one. Calls must not overlap. */
  async function run(args: string | string[]): Promise<Outcome> {
    const command: typeof import('../../src/cli/run.ts') = await import(RUN);
    const home = process.cwd();
    process.chdir(folder);
    const [out, err] = [capture('stdout'), capture('stderr')];
    await command.run(wordsOf(args));
    const outcome = { status: process.exitCode ?? 0, out: out(), err: err() };
    process.exitCode = undefined;
    process.chdir(home);
    return outcome;
  }

  /** Runs the command in a process of its own: for signals, pipes, the environment and Chrome's lifetime. */
  async function runProcess(args: string | string[], options: ProcessOptions = {}): Promise<Outcome> {
    const { env, nodeArgs = [], input, encoding = 'utf8', onOutput, onMessage } = options;
    const child = spawn(process.execPath, [...nodeArgs, COMMAND, ...wordsOf(args)], {
      cwd: folder,
      env: { ...process.env, ...env },
    });
    children.push(child);
    child.stdin.end(input);
    let [out, err] = ['', ''];
    child.stdout.setEncoding(encoding).on('data', (text) => {
      out += text;
      onOutput?.(text, child);
    });
    child.stderr.setEncoding('utf8').on('data', (text) => {
      err += text;
      onMessage?.(text, child);
    });
    const [status, signal] = await once(child, 'close');
    return { status: status ?? signal, out, err };
  }

  return { folder, at, read, list, write, script, watchChrome, run, runProcess };
}

/** The output of a run that must succeed. */
export function succeeded({ status, out, err }: Outcome): string {
  expect(status, err).toBe(0);
  return out;
}

export function expectGone(pids: number[]): void {
  for (const pid of pids) expect(() => process.kill(pid, 0)).toThrow('ESRCH');
}
