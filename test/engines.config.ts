/**
 * `npm run test:engines`: the tests that compare the two backends, with WebGPU from Firefox and from lavapipe,
 * and the demo's main path in Firefox.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { kernelPlugins } from '../tools/plugins.ts';

const comparing = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .map((name) => `test/${name}`)
  .filter((file) => file.endsWith('.test.ts') && /\b(onBoth|BACKENDS)\b/.test(readFileSync(file, 'utf8')));
const equality = [...comparing, 'test/stress/default-limits.test.ts'];

export default defineConfig({
  test: {
    projects: (['firefox', 'lavapipe'] as const).map((engine) => ({
      plugins: kernelPlugins(),
      test: {
        name: engine,
        include: engine === 'firefox' ? [...equality, 'test/demo/main-path.test.ts'] : equality,
        provide: { engine },
        globalSetup: 'test/support/global-setup.ts',
        testTimeout: 300_000,
        hookTimeout: 120_000,
      },
    })),
  },
});
