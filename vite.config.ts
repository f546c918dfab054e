import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { packageBuild } from './tools/package-build.ts';
import { kernelPlugins } from './tools/plugins.ts';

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
    // Workers keep their page from file to file, and wait on Chrome too much to leave a core to it.
    isolate: false,
    maxWorkers: Math.min(4, availableParallelism()),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
