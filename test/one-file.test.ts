/** `dist/forel.min.js`, which `npm test` builds first. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import puppeteer from 'puppeteer-core';
import { expect, inject, onTestFinished, test } from 'vitest';
import { CONNECTION } from '../src/cli/chrome/launch.ts';
import * as forel from '../src/index.ts';
import { cluster, onThreads } from './portability/app/cluster.js';

const MODULE = { '/forel.min.js': readFileSync('dist/forel.min.js') };

/** Serves only these files, on an origin of their own. As on a CDN, any page may import them. */
async function serve(files) {
  const server = createServer(({ url }, response) => {
    const type = url.endsWith('.js') ? 'text/javascript' : 'text/html';
    response.writeHead(files[url] ? 200 : 404, { 'content-type': type, 'access-control-allow-origin': '*' });
    response.end(files[url]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function open(url) {
  const browserWSEndpoint = inject('harness').chromeEndpoint;
  const browser = await puppeteer.connect({ ...CONNECTION, browserWSEndpoint });
  const context = await browser.createBrowserContext();
  onTestFinished(() => context.close().then(() => browser.disconnect()));
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

test("the manual's page draws three clusters, with no other file", async () => {
  const [, html] = /^```html\n(.*?)^```/ms.exec(readFileSync('docs/library.md', 'utf8'));
  const page = await open(await serve({ '/': html, ...MODULE }));
  await page.waitForSelector('p:not(:empty)');
  expect(await page.$eval('p', (p) => p.textContent)).toBe('3 clusters, of 100, 100, 100 points');
  const colors = await page.$eval('canvas', (canvas) =>
    [60, 150, 240].map((x) => canvas.getContext('2d').getImageData(x, 75, 1, 1).data.join()),
  );
  expect(new Set([...colors, '0,0,0,0']).size).toBe(4);
});

test('from another origin it has every name, both backends and threads', async () => {
  const page = await open(await serve({ '/': '<!doctype html>' }));
  const outcome = await page.evaluate(`import('${await serve(MODULE)}/forel.min.js').then(async (forel) => {
    ${onThreads}
    return [Object.keys(forel), await (${cluster})(forel)];
  })`);
  expect(outcome).toEqual([Object.keys(forel).sort(), 'webgpu 0,0,1,1; cpu 0,0,1,1; threads agree']);
});
