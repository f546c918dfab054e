import type { Plugin } from 'vite';
import { wasm } from './wasm-plugin.ts';
import { wgsl } from './wgsl-plugin.ts';

/** What any build of the library's source needs. */
export function kernelPlugins(): Plugin[] {
  return [wgsl(), wasm()];
}
