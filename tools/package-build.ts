/** What `vite build` writes to `dist`. Every imported package is bundled, so an install fetches no other. */
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import type { EnvironmentOptions, UserConfig } from 'vite';

/** `forel`, `forel/reference` and `forel/table`. It bundles the packages' browser builds, which also run in Node. */
const library: EnvironmentOptions = {
  consumer: 'client',
  build: {
    emptyOutDir: true,
    license: { fileName: 'licenses/library.md' },
    lib: {
      entry: { index: 'src/index.ts', reference: 'src/reference/index.ts', table: 'src/table/index.ts' },
      formats: ['es'],
    },
  },
};

/** A module for a browser that imports no other file. */
function oneFile(name: string, entry: string): EnvironmentOptions {
  return {
    consumer: 'client',
    build: {
      lib: { entry: { [name]: entry }, formats: ['es'] },
      rolldownOptions: { output: { codeSplitting: false, minify: true } },
    },
  };
}

/** Puppeteer imports these on demand, to drive Firefox, unpack a download or run its own command line. */
const NEVER_LOADED = /^(chromium-bidi|extract-zip|tar-fs|yargs)(\/|$)/;

/** Built apart from the library, so that it has no effect on how the library is split into files. */
const command: EnvironmentOptions = {
  consumer: 'server',
  resolve: { noExternal: true },
  build: {
    license: { fileName: 'licenses/command.md' },
    rolldownOptions: {
      // The tests import the second, to run the built command without starting a process.
      input: { cli: 'src/cli/main.ts', 'cli/index': 'src/cli/run.ts' },
      external: NEVER_LOADED,
      output: {
        // Packages go in their own folder, so a stack trace shows whose code failed. Lazy imports stay lazy.
        codeSplitting: { groups: [{ name: 'vendor', test: /node_modules/, entriesAware: true }] },
        chunkFileNames: ({ name }) => (name.startsWith('vendor') ? 'vendor/[hash].js' : 'cli/[name].js'),
      },
    },
  },
};

export const packageBuild: UserConfig = {
  resolve: { alias: { 'proxy-agent': join(import.meta.dirname, 'no-proxy-agent.ts') } },
  build: { target: 'es2022', minify: false, emptyOutDir: false, reportCompressedSize: false },
  environments: {
    library,
    command,
    minified: oneFile('forel.min', 'dist/index.js'),
    page: oneFile('cli/page', 'src/cli/page.ts'),
  },
  builder: {
    async buildApp({ build, environments }) {
      // The library goes first: it empties `dist`, and the minified file is made from its output.
      await build(environments.library);
      await Promise.all(['command', 'minified', 'page'].map((name) => build(environments[name])));
      chmodSync('dist/cli.js', 0o755);
    },
  },
};
