import { randomUUID } from 'node:crypto';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createServer, type Plugin } from 'vite';
import type { TestProject } from 'vitest/node';
import { launchChrome } from '../../src/cli/chrome/launch.ts';
import { mailbox } from '../../src/cli/chrome/mailbox.ts';
import { getBrowser } from '../../tools/get-browser.ts';
import { kernelPlugins } from '../../tools/plugins.ts';
import { lazySite } from './site-server.ts';

declare module 'vitest' {
  interface ProvidedContext {
    harness: { pageUrl: string; chromeEndpoint?: string };
  }
}

/** An empty page and its mailbox. The page skips Vite's HTML handling, so nothing can reload it. */
function harness(path: string): Plugin {
  return {
    name: 'test-harness',
    configureServer({ middlewares }) {
      middlewares.use(`${path}/mail`, mailbox());
      middlewares.use(path, (_, response) => {
        response
          .writeHead(200, { 'content-type': 'text/html' })
          .end('<!doctype html><link rel="icon" href="data:,">');
      });
    },
  };
}

/** Serves the library's source on loopback, and starts the one Chrome that all test files share. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const chrome = project.getProvidedContext().engine ? undefined : await getBrowser();
  const path = `/${randomUUID()}`;
  const site = lazySite(`${path}/site`);
  const server = await createServer({
    configFile: false,
    root: project.config.root,
    appType: 'custom',
    logLevel: 'warn',
    plugins: [...kernelPlugins(), site.plugin, harness(path)],
    cacheDir: 'node_modules/.vite/harness',
    optimizeDeps: { noDiscovery: true },
    server: { host: '127.0.0.1', port: 0, hmr: false, ws: false, watch: null },
  });
  const [browser] = await Promise.all([chrome ? launchChrome(chrome) : undefined, server.listen()]);
  const { port } = (server.httpServer as Server).address() as AddressInfo;
  project.provide('harness', {
    pageUrl: `http://127.0.0.1:${port}${path}`,
    chromeEndpoint: browser?.wsEndpoint(),
  });
  return async () => {
    await browser?.close();
    await server.close();
    await site.close();
  };
}
