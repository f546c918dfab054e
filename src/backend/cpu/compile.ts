import { ForelError } from '../../base/errors.ts';

const modules = new Map<string, Promise<WebAssembly.Module>>();

export function cannotStart(cause: unknown): ForelError {
  const code = cause instanceof RangeError ? 'out-of-memory' : 'unavailable';
  return new ForelError(code, `the CPU backend could not start WebAssembly SIMD: ${cause}`, { cause });
}

/** Compiles a program, once for all threads. `program` is its bytes as text, as encoded by tools/wasm-plugin.ts. */
export function compile(program: string): Promise<WebAssembly.Module> {
  const module =
    modules.get(program) ??
    WebAssembly.compile(Uint8Array.from(program, (char) => char.charCodeAt(0) - 40)).catch((cause) => {
      throw cannotStart(cause);
    });
  modules.set(program, module);
  return module;
}
