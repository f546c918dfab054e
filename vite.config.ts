import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { packageBuild } from './tools/package-build.ts';
import { kernelPlugins } from './tools/plugins.ts';
import { SlowestFirst } from './tools/slowest-first.ts';

export default defineConfig(({ command }) => ({
  plugins: kernelPlugins(),
  ...(command === 'build' && packageBuild),
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/portability/**', 'test/demo/main-path.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/equality.ts',
    // Node loads the built command as it is.
    server: { deps: { external: [/\/dist\/cli\//] } },
    // The references make much short-lived garbage.
    execArgv: ['--min-semi-space-size=64', '--max-semi-space-size=64'],
    // Workers keep their page from file to file, and wait on Chrome too much to leave a core to it.
    isolate: false,
    maxWorkers: Math.min(4, availableParallelism()),
    sequence: { sequencer: SlowestFirst },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
