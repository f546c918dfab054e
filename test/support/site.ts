/** Drives the built demo, which all test files share. */
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import puppeteer, { type Browser, type BrowserContext, type Connection, type Page } from 'puppeteer-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, inject, vi } from 'vitest';
import { findChrome } from '../../src/cli/chrome/find.ts';
import { CONNECTION, launchChrome } from '../../src/cli/chrome/launch.ts';
import { launchFirefox } from './hosts.ts';

export interface Site {
  /** Fresh for each test, unless the suite has `onePage`. */
  page: Page;
  url: string;
  /** Holds the test's downloads, and any files that it writes. */
  folder: string;
  /** Clicks `selector`, and gives the file that this saves. */
  download(selector: string): Promise<{ name: string; bytes: Buffer }>;
}

/** These leave Chrome neither a GPU nor its software stand-in. */
const NO_GPU = ['--disable-gpu', '--disable-software-rasterizer'];

/** Goes to another hash, and waits until the page has heard of it. */
export function followHash(page: Page, hash: string): Promise<void> {
  return page.evaluate(
    (next) =>
      new Promise<void>((resolve) => {
        if (location.hash === next) resolve();
        addEventListener('hashchange', () => resolve(), { once: true });
        location.hash = next;
      }),
    hash,
  );
}

async function downloadInChrome({ page, folder }: Site, selector: string): ReturnType<Site['download']> {
  // `browser.target()` may be another test file's, which has gone.
  const own = await page.createCDPSession();
  const session = own.connection() as Connection;
  const { frameTree } = await own.send('Page.getFrameTree');
  await own.detach();
  await session.send('Browser.setDownloadBehavior', {
    behavior: 'allowAndName',
    browserContextId: page.browserContext().id,
    downloadPath: folder,
    eventsEnabled: true,
  });
  const saved = new Promise<{ name: string; guid: string }>((resolve, reject) => {
    session.on('Browser.downloadWillBegin', ({ frameId, guid, suggestedFilename: name }) => {
      // Other test files' downloads are announced here too.
      if (frameId !== frameTree.frame.id) return;
      session.on('Browser.downloadProgress', ({ guid: other, state }) => {
        if (other !== guid) return;
        if (state === 'completed') resolve({ name, guid });
        if (state === 'canceled') reject(new Error(`${name} was not saved`));
      });
    });
  });
  await page.click(selector);
  const { name, guid } = await saved;
  session.removeAllListeners('Browser.downloadWillBegin').removeAllListeners('Browser.downloadProgress');
  // Chrome may report a download as complete just before it gives the file its name.
  return { name, bytes: await vi.waitFor(() => readFile(join(folder, guid)), 5000) };
}

/** Firefox saves into the folder that its preferences name. The file is empty until it is complete. */
async function downloadInFirefox({ page, folder }: Site, selector: string): ReturnType<Site['download']> {
  const before = await readdir(folder);
  await page.click(selector);
  return vi.waitFor(async () => {
    const added = (await readdir(folder)).filter((name) => !before.includes(name));
    expect(added).toEqual([expect.not.stringMatching(/\.part$/)]);
    const bytes = await readFile(join(folder, added[0]));
    expect(bytes.length).toBeGreaterThan(0);
    return { name: added[0], bytes };
  }, 60_000);
}

/**
 * Opens the site at a view before each test of the suite, and fails a test that leaves an error in the console.
 * The browser is Chrome, or Firefox under `npm run test:engines`. With `onePage` the page is loaded once and
 * each test starts by following the link, so its workers stay warm. A test that needs a fresh page reloads it.
 */
export function useSite(
  view: 'explore' | 'watch' | 'race',
  { webgpu = true, link = '', onePage = false } = {},
): Site {
  const { pageUrl, chromeEndpoint } = inject('harness');
  const inFirefox = inject('engine') === 'firefox';
  const sharesBrowser = webgpu && !inFirefox;
  let browser: Browser;
  /** The suite's tests share its caches. The demo stores only by tab, so they share none of its state. */
  let context: BrowserContext;
  let errors: string[];

  const site = {
    download: (selector) => (inFirefox ? downloadInFirefox : downloadInChrome)(site, selector),
  } as Site;

  async function openBrowser(): Promise<Browser> {
    if (sharesBrowser) return puppeteer.connect({ ...CONNECTION, browserWSEndpoint: chromeEndpoint });
    if (inFirefox) {
      return launchFirefox({
        'browser.download.folderList': 2,
        'browser.download.dir': site.folder,
        // The list of downloads would open, and take the keyboard from the page.
        'browser.download.alwaysOpenPanel': false,
        'browser.download.panel.shown': true,
      });
    }
    return launchChrome((await findChrome()) as string, { args: NO_GPU });
  }

  beforeAll(async () => {
    const response = await fetch(`${pageUrl}/site`);
    if (!response.ok) throw new Error(await response.text());
    site.url = await response.text();
    site.folder = await mkdtemp(join(tmpdir(), 'forel-demo-'));
    browser = await openBrowser();
    context = await browser.createBrowserContext();
  });
  afterAll(async () => {
    await context?.close();
    await (sharesBrowser ? browser?.disconnect() : browser?.close());
    if (site.folder) await rm(site.folder, { recursive: true, force: true });
  });
  beforeEach(async () => {
    errors = [];
    if (onePage && site.page) {
      await site.page.setViewport({ width: 800, height: 600 });
      return followHash(site.page, `#${view}${link}`);
    }
    site.page = await context.newPage();
    site.page.setDefaultTimeout(90_000);
    site.page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    site.page.on('pageerror', (error) => errors.push(String(error)));
    await site.page.goto(`${site.url}#${view}${link}`);
  });
  afterEach(async () => {
    if (!onePage) await Promise.all((await context.pages()).map((page) => page.close()));
    await context.clearPermissionOverrides();
    expect(errors).toEqual([]);
  });
  return site;
}
