import { defineConfig } from 'vitest/config';
import { kernelPlugins } from './tools/plugins.ts';

export default defineConfig({
  plugins: kernelPlugins(),
  build: {
    target: 'es2022',
    minify: false,
    lib: { entry: { index: 'src/index.ts', reference: 'src/reference/index.ts' }, formats: ['es'] },
  },
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
