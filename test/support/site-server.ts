import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { type Plugin, type PreviewServer, preview } from 'vite';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Answers at `path` with the address of the built demo. The first request builds it, so other tests do not wait. */
export function lazySite(path: string): { plugin: Plugin; close(): Promise<void> } {
  let outDir: string | undefined;
  let serving: Promise<PreviewServer> | undefined;

  async function serve(): Promise<PreviewServer> {
    outDir = await mkdtemp(join(tmpdir(), 'forel-site-'));
    const command = ['node_modules/vite/bin/vite.js', 'build', 'demo', '--outDir', outDir];
    const env = { ...process.env, NODE_ENV: 'production' };
    await promisify(execFile)(process.execPath, command, { cwd: ROOT, env });
    // The build does not know this path, so only relative addresses can work.
    return preview({
      configFile: false,
      root: ROOT,
      base: '/any/path/',
      appType: 'mpa',
      build: { outDir },
      preview: { host: '127.0.0.1', port: 0 },
    });
  }

  return {
    plugin: {
      name: 'demo-site',
      configureServer({ middlewares }) {
        middlewares.use(path, (_, response) => {
          serving ??= serve();
          serving.then(
            ({ resolvedUrls }) => response.end(resolvedUrls?.local[0]),
            (error) => response.writeHead(500).end(String(error)),
          );
        });
      },
    },
    async close() {
      await (await serving?.catch(() => undefined))?.close();
      if (outDir) await rm(outDir, { recursive: true, force: true });
    },
  };
}
