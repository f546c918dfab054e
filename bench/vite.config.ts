import { defineConfig } from 'vite';
import { kernelPlugins } from '../tools/plugins.ts';

/** One file that imports only `webgpu` and Node's own modules, so that it can be carried to another machine. */
export default defineConfig({
  plugins: kernelPlugins(),
  logLevel: 'warn',
  build: {
    ssr: 'node.ts',
    target: 'node20',
    rolldownOptions: { external: ['webgpu'], output: { entryFileNames: 'bench.mjs', codeSplitting: false } },
  },
});
