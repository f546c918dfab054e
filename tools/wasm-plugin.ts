import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Plugin } from 'vite';
import * as constants from '../src/base/kernel-constants.ts';

const SUFFIX = '?wasm';
/**
 * 64 MiB, which costs nothing until it is touched. Growing detaches the old buffer, and after the first such
 * event V8 checks for it on every typed-array access in the process, which slows host loops by more than half.
 */
const PAGES = '1024';
const FLAGS = ['-O3', '--noAssert', '--enable', 'simd', '--runtime', 'stub', '--initialMemory', PAGES];

async function compile(entry: string, output: string): Promise<void> {
  const { default: asc } = await import('assemblyscript/asc');
  const draft = `${output}.${process.pid}.wasm`;
  mkdirSync(dirname(output), { recursive: true });
  const { error, stderr } = await asc.main([entry, '--outFile', draft, ...FLAGS]);
  if (error) throw new Error(stderr.toString());
  renameSync(draft, output);
}

/** Compiles an AssemblyScript entry imported with `?wasm` and inlines it as base64. */
export function wasm(): Plugin {
  return {
    name: 'assemblyscript',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith(SUFFIX)) return;
      const entry = id.slice(0, -SUFFIX.length);
      const folder = dirname(entry);
      const hash = createHash('sha256').update(entry + FLAGS.join() + JSON.stringify(constants));
      for (const name of readdirSync(folder)) {
        this.addWatchFile(join(folder, name));
        hash.update(readFileSync(join(folder, name)));
      }
      const output = join(folder, '..', '.cache', `${hash.digest('hex')}.wasm`);
      if (!existsSync(output)) await compile(entry, output);
      return `export default '${readFileSync(output, 'base64')}'`;
    },
  };
}
