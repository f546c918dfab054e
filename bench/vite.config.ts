import { defineConfig } from 'vite';
import { kernelPlugins } from '../tools/plugins.ts';

/**
 * The mode names the entry. Each becomes one file, and `kit.mjs` imports only `webgpu` and Node's own modules, so
 * that it can be carried to another machine.
 */
export default defineConfig(({ mode }) => ({
  plugins: kernelPlugins(),
  logLevel: 'error',
  build: {
    ssr: `${mode}.ts`,
    target: 'node20',
    emptyOutDir: false,
    rolldownOptions: {
      external: ['webgpu'],
      output: { entryFileNames: `${mode}.mjs`, codeSplitting: false },
    },
  },
}));
