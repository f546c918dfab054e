/** `npm run test:portability`: the tests that need the npm registry. Build first. */
import { defineConfig } from 'vitest/config';
import { kernelPlugins } from '../../tools/plugins.ts';

export default defineConfig({
  plugins: kernelPlugins(),
  test: { include: ['test/portability/*.test.ts'], testTimeout: 300_000, hookTimeout: 600_000 },
});
