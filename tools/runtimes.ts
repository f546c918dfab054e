/** The packages of `runtimes/`: Dawn for Node, and Deno, whose shader compiler is naga. */
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

/** Scripts run in the package's root. This module's own address would not do, as the benchmark bundles it. */
const FOLDER = pathToFileURL('tools/runtimes/');

export function installRuntimes(): void {
  if (existsSync(new URL('node_modules/.package-lock.json', FOLDER))) return;
  execSync('npm ci --ignore-scripts --silent', { cwd: FOLDER, stdio: 'inherit' });
}

/** A copy within this module's reach comes first, for a benchmark kit carried to another machine. */
function locate(name: string): string {
  try {
    return createRequire(import.meta.url).resolve(name);
  } catch {
    installRuntimes();
    return createRequire(FOLDER).resolve(name);
  }
}

/** A script for Node that starts Deno. */
export function denoScript(): string {
  return locate('deno/bin.cjs');
}

/** Keep the `gpu` alive, or the process aborts. `globals` are the classes and constants that a page has. */
export async function openDawn(): Promise<{ gpu: GPU; globals: object }> {
  const { create, globals } = await import(/* @vite-ignore */ pathToFileURL(locate('webgpu')).href);
  return { gpu: create([]), globals };
}
