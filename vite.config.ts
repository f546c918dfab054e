import { chmodSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import type { BuildEnvironmentOptions, Plugin } from 'vite';
import { defineConfig } from 'vitest/config';
import manifest from './package.json' with { type: 'json' };
import { kernelPlugins } from './tools/plugins.ts';

const external = [/^node:/, ...Object.keys(manifest.dependencies).map((name) => new RegExp(`^${name}(/|$)`))];

const library: BuildEnvironmentOptions = {
  lib: {
    entry: { index: 'src/index.ts', reference: 'src/reference/index.ts', table: 'src/table/index.ts' },
    formats: ['es'],
  },
  rolldownOptions: { external },
};

/** A build of its own, so that the command has no say in how the library is split into files. */
const command: BuildEnvironmentOptions = {
  emptyOutDir: false,
  lib: { entry: { cli: 'src/cli/main.ts', 'cli/page': 'src/cli/page.ts' }, formats: ['es'] },
  rolldownOptions: {
    external,
    output: { chunkFileNames: 'cli/[name].js' },
  },
};

const executable: Plugin = { name: 'executable', writeBundle: () => chmodSync('dist/cli.js', 0o755) };

export default defineConfig(({ mode }) => ({
  plugins: [...kernelPlugins(), mode === 'cli' && executable],
  build: { target: 'es2022', minify: false, ...(mode === 'cli' ? command : library) },
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/portability/**'],
    globalSetup: 'test/support/global-setup.ts',
    // Workers keep their page from file to file, and wait on Chrome too much to leave a core to it.
    isolate: false,
    maxWorkers: Math.min(4, availableParallelism()),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
