import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { kernelPlugins } from '../tools/plugins.ts';

const LOOPBACK = { host: '127.0.0.1' };

export default defineConfig({
  base: './',
  plugins: kernelPlugins(),
  resolve: { alias: { forel: fileURLToPath(new URL('../src/index.ts', import.meta.url)) } },
  worker: { format: 'es', plugins: kernelPlugins },
  // The scanner does not enter workers, and a dependency found late would reload the page.
  optimizeDeps: { entries: ['index.html', 'worker/{main,clerk}.ts', '{watch,race}/**/*.ts'] },
  build: { target: 'es2022' },
  server: LOOPBACK,
  preview: LOOPBACK,
});
