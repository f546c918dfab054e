import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Plugin } from 'vite';
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import type { Kernel } from '../src/backend/webgpu/kernel.ts';
import * as constants from '../src/base/kernel-constants.ts';

/** A shader's text with each `// include: path` line replaced by that file, once. */
function expandShader(file: string, seen: Set<string>): string {
  if (seen.has(file)) return '';
  seen.add(file);
  return readFileSync(file, 'utf8').replace(/^\/\/ include: (\S+)$/gm, (_, path: string) =>
    expandShader(resolve(dirname(file), path), seen),
  );
}

function withConstants(code: string): string {
  const values = new Map(Object.entries(constants));
  return code.replace(/\$(\w+)/g, (text, name: string) => String(values.get(name) ?? text));
}

/** The language's own words that a shader may also declare, and the two by which tests count turns. */
const KEPT = /^(read|default|storage|uniform|workgroup|private|function|array|atomic|status|cutShort)$/;

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
const CAPITALS = LETTERS.map((letter) => letter.toUpperCase());
const pairs = (firsts: string[], seconds: string[]): string[] =>
  seconds.flatMap((second) => firsts.map((first) => first + second));
/** Those that compress best come first. None is a word of the language. */
const SHORT_NAMES = [...CAPITALS, ...pairs(LETTERS, [...'0123456789']), ...pairs(CAPITALS, LETTERS)];

/** A short name for each long one that the shaders declare, most used first. It is the same in all shaders, which compresses best. */
function shortNames(folder: string): Map<string, string> {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.wgsl'),
  );
  const all = files.map((file) => readFileSync(join(folder, file), 'utf8').replace(/\/\/.*/g, '')).join('\n');
  const matches = (pattern: RegExp): Set<string> =>
    new Set(Array.from(all.matchAll(pattern), ([, name]) => name));
  const [own, called] = [matches(/\b(?:fn|struct) (\w+)/g), matches(/(?<![@\w])(\w+)\(/g)];
  const declared = [...own, ...matches(/\b(?:let|var|const) (\w+)/g), ...matches(/(\w+):/g)];
  const long = [...new Set(declared)].filter(
    (name) => /^\D\w{3}/.test(name) && !KEPT.test(name) && (own.has(name) || !called.has(name)),
  );
  const uses = new Map<string, number>();
  for (const [word] of all.matchAll(/\w+/g)) uses.set(word, (uses.get(word) ?? 0) + 1);
  long.sort((a, b) => (uses.get(b) as number) - (uses.get(a) as number) || (a < b ? -1 : 1));
  const free = SHORT_NAMES.filter((name) => !uses.has(name));
  return new Map(long.map((name, at) => [name, free[at]]));
}

/** A space is needed only between two words, or between two operators. */
const SPARE_SPACE = /^ | $|(?<=[\w.]) (?!\w)|(?<![\w.]) (?=\w)/g;

function minify(code: string, names: Map<string, string>): string {
  return code
    .replace(/\/\/.*/g, '')
    .replace(/(?<![@\w])\w+/g, (name) => names.get(name) ?? name)
    .replace(/\s+/g, ' ')
    .replace(/ ?([(){}[\],;:]) ?/g, '$1')
    .replace(/,(?=[})])|(?<=storage),read(?=>)|(?<=\d\.)0(?!\d)/g, '')
    .replace(SPARE_SPACE, '');
}

/** A workgroup's width and height, which may be given by constants. */
function workgroupOf(code: string): [number, number] {
  const [, width, height = '1'] = /@workgroup_size\((\w+)(?:, (\w+))?\)/.exec(code) ?? [];
  const numberOf = (size: string): number =>
    Number.parseInt(new RegExp(`const ${size} = (\\d+)`).exec(code)?.[1] ?? size, 10);
  return [numberOf(width), numberOf(height)];
}

function reflect(label: string, code: string, names: Map<string, string>): Kernel {
  const { uniforms, storage } = new WgslReflect(code);
  const [params] = uniforms;
  if (uniforms.length !== 1 || params.binding !== 0) {
    throw new Error(`${label}: a kernel has one uniform struct, at binding 0`);
  }
  return {
    label,
    code: minify(code, names),
    workgroup: workgroupOf(code),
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
  // Finding the names reads every shader, so it is done once for each folder.
  const namesIn = new Map<string, Map<string, string>>();
  return {
    name: 'wgsl',
    watchChange: () => namesIn.clear(),
    load(id) {
      if (!id.endsWith('.wgsl')) return;
      const files = new Set<string>();
      const code = withConstants(expandShader(id, files));
      for (const file of files) this.addWatchFile(file);
      const names = namesIn.get(dirname(id)) ?? shortNames(dirname(id));
      namesIn.set(dirname(id), names);
      return `export default ${JSON.stringify(reflect(basename(id, '.wgsl'), code, names))}`;
    },
  };
}
