/** Where the WebGPU side of a test runs: in the shared Chrome, unless `engines.config.ts` names another engine. */
import { randomUUID } from 'node:crypto';
import puppeteer, { type Browser, type Page } from 'puppeteer-core';
import { inject, vi } from 'vitest';
import which from 'which';
import { ask } from '../../src/cli/chrome/exchange.ts';
import { CONNECTION } from '../../src/cli/chrome/launch.ts';
import { decode, encode } from '../../src/cli/chrome/wire.ts';
import type { Request } from './page.ts';

declare module 'vitest' {
  interface ProvidedContext {
    engine?: 'firefox' | 'lavapipe';
  }
}

export interface Host {
  ask(request: Request): Promise<unknown>;
  close(): Promise<void>;
}

async function hostIn(page: Page, close: () => Promise<void>): Promise<Host> {
  const { pageUrl } = inject('harness');
  // Browsers report shader and validation faults only to the console.
  page.on('console', (message) => console.log(`[page] ${message.text()}`));
  page.on('pageerror', (error) => console.error('[page]', error));
  await page.goto(pageUrl);
  // As text, since Vitest would rewrite an `import()` in a function.
  const load = `(file) => import('/test/support/' + file)`;
  const call = (source: string) => page.evaluate(`(${load})('page.ts').then((page) => page.${source})`);

  /** As the command does it. */
  function byMailbox(request: Request): Promise<unknown> {
    const url = `${pageUrl}/mail/${randomUUID()}`;
    return ask(url, request, () => call(`serve(${JSON.stringify(url)}, ${load})`));
  }

  /** The mailbox's four HTTP requests would take longer than most calls of a public function. */
  async function asText(request: Request): Promise<unknown> {
    const reply = await call(`serveText('${Buffer.from(encode(request)).toString('base64')}')`);
    const { value, failure } = decode(Buffer.from(reply as string, 'base64')) as Record<string, object>;
    if (failure) throw Object.assign(new Error(), failure);
    return value;
  }

  return { ask: (request) => ('source' in request || request.file ? byMailbox : asText)(request), close };
}

async function chrome(): Promise<Host> {
  const browserWSEndpoint = inject('harness').chromeEndpoint;
  const browser = await puppeteer.connect({ ...CONNECTION, browserWSEndpoint });
  const context = await browser.createBrowserContext();
  return hostIn(await context.newPage(), () => context.close().then(() => browser.disconnect()));
}

/** Firefox takes one connection, so test files cannot share it. */
export function launchFirefox(preferences: Record<string, unknown> = {}): Promise<Browser> {
  const names = [process.env.FIREFOX_PATH, 'firefox', 'firefox-esr'];
  const executablePath = names.find((name) => name && which.sync(name, { nothrow: true }));
  if (!executablePath) throw new Error('Install Firefox, or set FIREFOX_PATH.');
  return puppeteer.launch({
    ...CONNECTION,
    browser: 'firefox',
    executablePath: which.sync(executablePath),
    extraPrefsFirefox: { 'dom.webgpu.enabled': true, 'gfx.webgpu.ignore-blocklist': true, ...preferences },
  });
}

async function firefox(): Promise<Host> {
  const browser = await launchFirefox();
  return hostIn(await browser.newPage(), () => browser.close());
}

/** Chrome refuses lavapipe, so Dawn runs in this process, which stands in for the page. */
async function lavapipe(): Promise<Host> {
  const { create, globals } = await import('webgpu');
  const gpu = create([]);
  const info = (await gpu.requestAdapter())?.info;
  if (!/llvmpipe/.test(`${info?.device} ${info?.description}`)) {
    throw new Error(
      `Set VK_ICD_FILENAMES to lavapipe's lvp_icd JSON file. The adapter is ${info?.device ?? 'absent'}.`,
    );
  }
  Object.assign(globalThis, globals);
  vi.stubGlobal('navigator', { gpu });
  const { handle } = await import('./page.ts');
  const load = (file: string) => import(/* @vite-ignore */ `/test/support/${file}`);
  const copy = <T>(value: T): T => decode(encode(value)) as T;
  return {
    ask: async (request) => copy(await handle(copy(request), load)),
    close: async () => void vi.unstubAllGlobals(),
  };
}

export function openHost(): Promise<Host> {
  return { chrome, firefox, lavapipe }[inject('engine') ?? 'chrome']();
}
