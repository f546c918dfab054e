import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { kernelPlugins } from '../tools/plugins.ts';

const LOOPBACK = { host: '127.0.0.1' };
const source = (file: string): string => fileURLToPath(new URL(`../src/${file}`, import.meta.url));

export default defineConfig({
  base: './',
  plugins: kernelPlugins(),
  resolve: { alias: { 'forel/reference': source('reference/index.ts'), forel: source('index.ts') } },
  worker: { format: 'es', plugins: kernelPlugins },
  // The scanner does not enter workers, and a dependency found late would reload the page.
  optimizeDeps: { entries: ['index.html', 'explore/worker/{main,file-worker}.ts', '{watch,race}/**/*.ts'] },
  build: { target: 'es2022' },
  server: LOOPBACK,
  preview: LOOPBACK,
});
