/** Deno, whose shader compiler is naga. */
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const FOLDER = new URL('runtimes/', import.meta.url);

/** A script for Node that starts Deno, which is installed on first use. */
export function denoScript(): string {
  const script = new URL('node_modules/deno/bin.cjs', FOLDER);
  if (!existsSync(script)) execSync('npm ci --ignore-scripts --silent', { cwd: FOLDER, stdio: 'inherit' });
  return fileURLToPath(script);
}
