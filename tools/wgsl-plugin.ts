import { readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { Plugin } from 'vite';
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import type { Kernel } from '../src/webgpu/kernel.ts';

/** A shader's text with each `// include: path` line replaced by that file, once. */
function expandShader(file: string, seen: Set<string>): string {
  if (seen.has(file)) return '';
  seen.add(file);
  return readFileSync(file, 'utf8').replace(/^\/\/ include: (\S+)$/gm, (_, path: string) =>
    expandShader(resolve(dirname(file), path), seen),
  );
}

function minify(code: string): string {
  return code
    .replace(/\/\/.*/g, '')
    .replace(/\s+/g, ' ')
    .replace(/ ?([(){}[\],;:]) ?/g, '$1');
}

function reflect(label: string, code: string): Kernel {
  const { uniforms, storage } = new WgslReflect(code);
  const [params] = uniforms;
  if (uniforms.length !== 1 || params.binding !== 0) {
    throw new Error(`${label}: a kernel has one uniform struct, at binding 0`);
  }
  return {
    label,
    code: minify(code),
    paramBytes: params.size,
    params: (params.members ?? []).map(({ name, offset, type }) => [name, offset, type.name]),
    buffers: storage.map(({ name, binding, access }) => [
      name,
      binding,
      access === 'read_write' ? 'storage' : 'read-only-storage',
    ]),
  };
}

/** Turns an imported `.wgsl` file into a `Kernel`, so that users ship no shader parser. */
export function wgsl(): Plugin {
  return {
    name: 'wgsl',
    load(id) {
      if (!id.endsWith('.wgsl')) return;
      const files = new Set<string>();
      const code = expandShader(id, files);
      for (const file of files) this.addWatchFile(file);
      return `export default ${JSON.stringify(reflect(basename(id, '.wgsl'), code))}`;
    },
  };
}
