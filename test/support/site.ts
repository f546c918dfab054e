/** Drives the built demo, which all test files share. */
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import puppeteer, { type Browser, type Connection, type Page } from 'puppeteer-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, inject, vi } from 'vitest';
import { findChrome } from '../../src/cli/chrome/find.ts';
import { CONNECTION, launchChrome } from '../../src/cli/chrome/launch.ts';

export interface Site {
  /** Fresh for each test. */
  page: Page;
  url: string;
  /** Holds the test's downloads, and any files that it writes. */
  folder: string;
  /** Clicks `selector`, and gives the file that this saves. */
  download(selector: string): Promise<{ name: string; bytes: Buffer }>;
}

/** These leave Chrome neither a GPU nor its software stand-in. */
const NO_GPU = ['--disable-gpu', '--disable-software-rasterizer'];

/** Opens the site at a view before each test of the suite, and fails a test that leaves an error in the console. */
export function useSite(view: 'explore' | 'watch' | 'race', { webgpu = true, link = '' } = {}): Site {
  const { pageUrl, chromeEndpoint } = inject('harness');
  let browser: Browser;
  let errors: string[];

  const site = {
    async download(selector) {
      // `browser.target()` may be another test file's, which has gone.
      const own = await site.page.createCDPSession();
      const session = own.connection() as Connection;
      await own.detach();
      await session.send('Browser.setDownloadBehavior', {
        behavior: 'allowAndName',
        browserContextId: site.page.browserContext().id,
        downloadPath: site.folder,
        eventsEnabled: true,
      });
      const saved = new Promise<{ name: string; guid: string }>((resolve, reject) => {
        session.once('Browser.downloadWillBegin', ({ guid, suggestedFilename: name }) => {
          session.on('Browser.downloadProgress', ({ guid: other, state }) => {
            if (other !== guid) return;
            if (state === 'completed') resolve({ name, guid });
            if (state === 'canceled') reject(new Error(`${name} was not saved`));
          });
        });
      });
      await site.page.click(selector);
      const { name, guid } = await saved;
      session.removeAllListeners('Browser.downloadProgress');
      // Chrome may report a download as complete just before it gives the file its name.
      return { name, bytes: await vi.waitFor(() => readFile(join(site.folder, guid)), 5000) };
    },
  } as Site;

  beforeAll(async () => {
    const response = await fetch(`${pageUrl}/site`);
    if (!response.ok) throw new Error(await response.text());
    site.url = await response.text();
    site.folder = await mkdtemp(join(tmpdir(), 'forel-demo-'));
    browser = webgpu
      ? await puppeteer.connect({ ...CONNECTION, browserWSEndpoint: chromeEndpoint })
      : await launchChrome((await findChrome()) as string, { args: NO_GPU });
  });
  afterAll(async () => {
    await (webgpu ? browser?.disconnect() : browser?.close());
    if (site.folder) await rm(site.folder, { recursive: true, force: true });
  });
  beforeEach(async () => {
    errors = [];
    site.page = await (await browser.createBrowserContext()).newPage();
    site.page.setDefaultTimeout(90_000);
    site.page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    site.page.on('pageerror', (error) => errors.push(String(error)));
    await site.page.goto(`${site.url}#${view}${link}`);
  });
  afterEach(async () => {
    await site.page.browserContext().close();
    expect(errors).toEqual([]);
  });
  return site;
}
