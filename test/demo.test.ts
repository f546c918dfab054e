import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import puppeteer, { type Browser, type ElementHandle, type Page } from 'puppeteer-core';
import { build, type PreviewServer, preview } from 'vite';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, inject, test } from 'vitest';
import { OFFERED } from '../demo/data/offered.ts';
import { SHAPES } from '../demo/data/shapes.ts';
import { findChrome } from '../src/cli/chrome/find.ts';
import { CONNECTION, launchChrome } from '../src/cli/chrome/launch.ts';

const MARKUP = '<img src=x onerror=console.error(1)>';
/** With k=2 the best cut takes off the first point, and F = (4 + 2) / 2 - 3 = 0. */
const LINE = 'position\n0\n3\n7\n9\n';

let folder: string;
let server: PreviewServer;
let browser: Browser;
let page: Page;
let errors: string[];

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'forel-demo-'));
  const root = fileURLToPath(new URL('../demo', import.meta.url));
  const site = {
    root,
    logLevel: 'warn',
    build: { outDir: join(folder, 'site'), emptyOutDir: true },
  } as const;
  await build(site);
  // The build does not know this path, so only relative addresses can work.
  server = await preview({ ...site, base: '/any/path/', preview: { port: 0 } });
});

afterAll(async () => {
  await server?.close();
  await rm(folder, { recursive: true, force: true });
});

async function settled(): Promise<void> {
  await page.waitForSelector('#panel-explore[aria-busy="false"]', { timeout: 90_000 });
}

function useFreshPages(): void {
  beforeEach(async () => {
    errors = [];
    page = await (await browser.createBrowserContext()).newPage();
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(String(error)));
    await page.goto(server.resolvedUrls?.local[0] as string);
    await settled();
  });
  afterEach(async () => {
    await page.browserContext().close();
    expect(errors).toEqual([]);
  });
}

function text(selector: string): Promise<string> {
  return page.$eval(selector, (node) => node.textContent);
}

function fact(name: string): Promise<string> {
  return text(`::-p-xpath(//dt[.="${name}"]/following-sibling::dd[1])`);
}

function sizes(): Promise<number[]> {
  return page.$$eval('.size', (nodes) => nodes.map((node) => Number(node.textContent.replaceAll(',', ''))));
}

function picture(): Promise<string> {
  return page.$eval('canvas', (canvas) => canvas.toDataURL());
}

/** Whether any pixel of the canvas has the colour of this CSS property. */
function isPainted(property: string): Promise<boolean> {
  return page.$eval(
    'canvas',
    (canvas, name) => {
      const colour = Number.parseInt(getComputedStyle(canvas).getPropertyValue(name).slice(1), 16);
      const { data } = (canvas.getContext('2d') as CanvasRenderingContext2D).getImageData(
        0,
        0,
        canvas.width,
        canvas.height,
      );
      return data.some(
        (red, at) => at % 4 === 0 && ((red << 16) | (data[at + 1] << 8) | data[at + 2]) === colour,
      );
    },
    property,
  );
}

async function choose(selector: string, value: string): Promise<void> {
  await page.select(selector, value);
  await settled();
}

async function enter(selector: string, value: string): Promise<void> {
  await page.$eval(selector, (input) => (input as HTMLInputElement).select());
  await page.type(selector, `${value}\n`);
  await settled();
}

async function openFile(name: string, contents: string): Promise<void> {
  await writeFile(join(folder, name), contents);
  await ((await page.$('#file')) as ElementHandle<HTMLInputElement>).uploadFile(join(folder, name));
  await settled();
}

describe('with WebGPU', () => {
  beforeAll(async () => {
    browser = await puppeteer.connect({ ...CONNECTION, browserWSEndpoint: inject('harness').chromeEndpoint });
  });
  afterAll(() => browser.disconnect());
  useFreshPages();

  test('opens with a sample clustered and drawn, and names the adapter', async () => {
    expect(await sizes()).toEqual([200, 200, 200]);
    const painted = await Promise.all(['--cluster-0', '--cluster-2', '--ink', '--cluster-3'].map(isPainted));
    expect(painted).toEqual([true, true, true, false]);
    const { vendor, isFallbackAdapter } = await page.evaluate(async () => {
      const { info } = (await navigator.gpu.requestAdapter({
        powerPreference: 'high-performance',
      })) as GPUAdapter;
      return { vendor: info.vendor, isFallbackAdapter: info.isFallbackAdapter };
    });
    const backend = await fact('Backend');
    expect(backend).toMatch(isFallbackAdapter ? /^WebGPU, software adapter/ : /^WebGPU/);
    expect(backend.toLowerCase()).toContain(vendor);
  });

  test('recovers every shape, and draws the same picture from the CPU', async () => {
    for (const [name, { groups }] of Object.entries(SHAPES)) {
      await choose('#backend', 'webgpu');
      await choose('#shape', name);
      expect(await sizes(), name).toEqual(Array(groups).fill(600 / groups));
      const fromGpu = await picture();
      await choose('#backend', 'cpu');
      expect(await fact('Backend')).toBe('CPU');
      expect((await picture()) === fromGpu, name).toBe(true);
    }
  });

  test('runs every method that gives labels, with the values that it opens with', async () => {
    for (const { name } of OFFERED) {
      await choose('#method', name);
      expect(await page.$eval('select#method', (list) => list.value)).toBe(name);
      expect(await text('#error'), name).toBe('');
    }
  });

  test('recuts the same tree as the slider moves', async () => {
    expect(await fact('Time')).not.toContain('reused');
    await page.focus('[type=range]');
    await page.keyboard.press('ArrowRight');
    await settled();
    expect(await sizes()).toHaveLength(4);
    expect(await fact('Time')).toContain('reused');
    expect(await isPainted('--cluster-3')).toBe(true);
  });

  test('chooses k while auto is ticked, until k is set again', async () => {
    await openFile('pairs.csv', 'x\n0\n1\n20\n21\n40\n41\n60\n61\n');
    await page.click('#auto-k');
    await settled();
    expect([await sizes(), await fact('k')]).toEqual([[2, 2, 2, 2], '4']);
    await choose('#method', 'linkage');
    expect([await fact('k'), await page.$eval('input#option-k', (box) => box.value)]).toEqual(['4', '4']);
    await enter('#option-k', '2');
    expect(await sizes()).toEqual([4, 4]);
  });

  test('starts a radius from the data in hand, and draws the centres', async () => {
    const radius = async (): Promise<number> =>
      Number(await page.$eval('input#option-radius', (box) => box.value));
    await choose('#method', 'forel');
    await choose('#shape', 'blobs');
    expect(await sizes()).toHaveLength(SHAPES.blobs.groups);
    expect(await isPainted('--ink')).toBe(true);
    expect(await radius()).toBeLessThan(2);
    await openFile('metres.csv', 'x\n0\n3000\n70000\n73000\n');
    expect([await radius(), await sizes()]).toEqual([3000, [2, 2]]);
    await enter('#option-radius', '1e5');
    expect(await sizes()).toEqual([4]);
  });

  test('recuts the same dendrogram by k or by height, and makes a new one for another linkage', async () => {
    await openFile('line.csv', LINE);
    await choose('#method', 'linkage');
    await enter('#option-k', '2');
    expect([await sizes(), await fact('Time')]).toEqual([[2, 2], expect.stringContaining('reused')]);
    await choose('#option-method', 'power');
    expect(await text('#error')).toBe('');
    await choose('#option-method', 'single');
    expect(await fact('Time')).not.toContain('reused');
    await page.click('summary');
    await enter('#option-height', '2');
    expect(await sizes()).toEqual([1, 1, 2]);
    await enter('#option-k', '1');
    expect(await sizes()).toEqual([4]);
  });

  test("shows one threshold's classes as clusters, and noise in its own colour", async () => {
    await choose('#method', 'thresholdClasses');
    expect(await sizes()).toEqual([200, 200, 200]);
    await choose('#method', 'dbscan');
    await openFile('stray.csv', 'x\n0\n1\n2\n3\n4\n50\n');
    await enter('#option-radius', '4');
    expect(await text('#sizes')).toBe('Cluster 05Noise1');
    expect(await isPainted('--noise')).toBe(true);
  });

  test('shows only the last of several quick changes', async () => {
    await page.select('#rows', '100000');
    await page.select('#shape', 'rings');
    await page.select('#rows', '150');
    await choose('#shape', 'moons');
    expect(await text('#source')).toBe('Moons · 150 points in 2 dimensions');
    expect(await sizes()).toHaveLength(2);
    expect(await text('#error')).toBe('');
  });

  test('clusters a file, and passes on the options', async () => {
    await openFile('line.csv', LINE);
    await enter('#option-k', '2');
    expect(await sizes()).toEqual([1, 3]);
    expect(await fact('F')).toMatch(/^0, proved best/);
    await choose('#option-criterion', 'longest');
    expect(await sizes()).toEqual([2, 2]);
    await enter('#option-k', '5');
    expect(await text('#error')).toMatch(/k must be .*not 5/);
    expect(await sizes()).toEqual([2, 2]);
  });

  test('frames the bulk of the points, and zooms out to a far one on request', async () => {
    expect(await (await page.$('#show-far'))?.isVisible()).toBe(false);
    await openFile(
      'far.csv',
      `x\n${Array.from({ length: 99 }, (_, row) => Math.sqrt(row)).join('\n')}\n1e4\n`,
    );
    await enter('#option-k', '2');
    await page.click('summary');
    await enter('#option-minClusterSize', '1');
    expect(await sizes()).toEqual([99, 1]);
    const close = await picture();
    await page.click('#show-far');
    expect((await picture()) === close).toBe(false);
  });

  test('keeps the result and its tree after a bad file', async () => {
    await openFile('ragged.csv', 'x,y\n1.5,2\n3\n');
    expect(await text('#error')).toContain('ragged.csv: line 3 has 1 cell');
    expect(await sizes()).toEqual([200, 200, 200]);
    expect(await isPainted('--cluster-2')).toBe(true);
    await enter('#option-k', '2');
    expect(await text('#error')).toBe('');
    expect(await text('#source')).toContain('Spirals');
    expect(await fact('Time')).toContain('reused');
  });

  test('takes a dropped file, and shows markup in it as text', async () => {
    await page.evaluate(
      (name, contents) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([contents], name));
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
      },
      MARKUP,
      LINE.replace('position', MARKUP),
    );
    await settled();
    for (const place of ['#source', '#x-axis', '#notes']) expect(await text(place)).toContain(MARKUP);
    expect(await page.$('main img')).toBeNull();
  });

  test('fits a phone, and repaints for the dark', async () => {
    await page.setViewport({ width: 340, height: 700 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(340);
    for (const value of ['light', 'dark']) {
      await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
      await expect.poll(() => isPainted('--ink'), { timeout: 60_000 }).toBe(true);
    }
  });
});

describe('without WebGPU', () => {
  beforeAll(async () => {
    // These leave Chrome neither a GPU nor its software stand-in.
    const args = ['--disable-gpu', '--disable-software-rasterizer'];
    browser = await launchChrome((await findChrome()) as string, { args });
  });
  afterAll(() => browser.close());
  useFreshPages();

  test('clusters on the CPU and says why', async () => {
    expect(await sizes()).toEqual([200, 200, 200]);
    expect(await fact('Backend')).toMatch(/^CPU, as WebGPU is unavailable/);
  });
});
