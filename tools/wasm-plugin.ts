import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Plugin } from 'vite';
import * as constants from '../src/base/kernel-constants.ts';

const SUFFIX = '?wasm';
const FLAGS = [
  '-O3',
  '--noAssert',
  '--enable',
  'simd',
  '--runtime',
  'stub',
  '--importMemory',
  '--noExportMemory',
];

async function compile(entry: string, output: string): Promise<void> {
  const { default: asc } = await import('assemblyscript/asc');
  const draft = `${output}.${randomUUID()}.wasm`;
  mkdirSync(dirname(output), { recursive: true });
  const { error, stderr } = await asc.main([entry, '--outFile', draft, ...FLAGS]);
  if (error) throw new Error(stderr.toString());
  renameSync(draft, output);
}

/** Compiles a program of `assembly/programs` that is imported with `?wasm` and inlines it. Each byte becomes the
 * character 40 places on, which skips the control characters and compresses far better than base64. */
export function wasm(): Plugin {
  return {
    name: 'assemblyscript',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith(SUFFIX)) return;
      const entry = id.slice(0, -SUFFIX.length);
      const folder = dirname(dirname(entry));
      const hash = createHash('sha256')
        .update(FLAGS.join() + JSON.stringify(constants))
        .update(readFileSync(entry));
      for (const name of readdirSync(folder).filter((each) => each.endsWith('.ts'))) {
        this.addWatchFile(join(folder, name));
        hash.update(readFileSync(join(folder, name)));
      }
      const output = join(folder, '..', '.cache', `${hash.digest('hex')}.wasm`);
      if (!existsSync(output)) await compile(entry, output);
      const text = Array.from(readFileSync(output), (byte) => String.fromCharCode(byte + 40)).join('');
      return `export default ${JSON.stringify(text)}`;
    },
  };
}
