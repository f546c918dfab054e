import type { Plugin } from 'vite';
import { script } from './script-plugin.ts';
import { wasm } from './wasm-plugin.ts';
import { wgsl } from './wgsl-plugin.ts';

/** What any build of the library's source needs. */
export function kernelPlugins(): Plugin[] {
  return [wgsl(), wasm(), script()];
}
