/** Runs the built command, which `npm test` builds first. */
import { type ChildProcessWithoutNullStreams as Child, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll, afterEach, expect } from 'vitest';
import { findChrome } from '../../src/cli/chrome/find.ts';

export const COMMAND = resolve('dist/cli.js');

export interface Outcome {
  /** The exit status, or the signal that ended it. */
  status: number | string;
  out: string;
  err: string;
}

export interface RunOptions {
  env?: NodeJS.ProcessEnv;
  nodeArgs?: string[];
  input?: Uint8Array | string;
  /** Of standard output. */
  encoding?: BufferEncoding;
  /** These see the streams as they come. */
  onOutput?(text: string, child: Child): void;
  onMessage?(text: string, child: Child): void;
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

  /** Arguments in one string are split at spaces. */
  async function run(args: string | string[], options: RunOptions = {}): Promise<Outcome> {
    const { env, nodeArgs = [], input, encoding = 'utf8', onOutput, onMessage } = options;
    const words = typeof args === 'string' ? args.split(' ') : args;
    const child = spawn(process.execPath, [...nodeArgs, COMMAND, ...words], {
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

  return { folder, at, read, list, write, script, watchChrome, run };
}

/** The output of a run that must succeed. */
export function succeeded({ status, out, err }: Outcome): string {
  expect(status, err).toBe(0);
  return out;
}

export function expectGone(pids: number[]): void {
  for (const pid of pids) expect(() => process.kill(pid, 0)).toThrow('ESRCH');
}
