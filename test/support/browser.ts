import { randomUUID } from 'node:crypto';
import puppeteer, { type Page } from 'puppeteer-core';
import { afterAll, inject } from 'vitest';
import { ask } from '../../src/cli/chrome/exchange.ts';
import { CONNECTION } from '../../src/cli/chrome/launch.ts';
import type { Request } from './page.ts';

export type Forel = typeof import('../../src/index.ts');

type Callable = (...args: never[]) => unknown;
type FunctionName = { [Name in keyof Forel]: Forel[Name] extends Callable ? Name : never }[keyof Forel];

const { pageUrl, chromeEndpoint } = inject('harness');

/** Each test file has a page of its own, opened on first use. */
let opening: Promise<Page> | undefined;

async function openPage(): Promise<Page> {
  const browser = await puppeteer.connect({ ...CONNECTION, browserWSEndpoint: chromeEndpoint });
  const page = await (await browser.createBrowserContext()).newPage();
  // Chrome reports shader and validation faults only to the console.
  page.on('console', (message) => console.log(`[page] ${message.text()}`));
  page.on('pageerror', (error) => console.error('[page]', error));
  await page.goto(pageUrl);
  return page;
}

afterAll(async () => {
  const page = await opening;
  opening = undefined;
  await page?.browserContext().close();
  await page?.browser().disconnect();
});

async function request(message: Request): Promise<unknown> {
  opening ??= openPage();
  const page = await opening;
  const url = `${pageUrl}/mail/${randomUUID()}`;
  // As text, since Vitest would rewrite an `import()` in a function.
  const script = `import('/test/support/page.ts').then((page) => page.serve(${JSON.stringify(url)}))`;
  return ask(url, message, () => page.evaluate(script));
}

/** Calls a public function in Chrome, with a WebGPU context added to its options. Fails without an adapter. */
export function onGpu<Name extends FunctionName>(
  name: Name,
  ...args: Parameters<Extract<Forel[Name], Callable>>
): Promise<Awaited<ReturnType<Extract<Forel[Name], Callable>>>> {
  return request({ name, args }) as Promise<never>;
}

/** Calls an export of a module of this folder in Chrome, for what is too long or too deep for `inPage`. */
export function inPageModule(file: string, name: string, ...args: unknown[]): Promise<never> {
  const source = `(_, ...args) => import('/test/support/${file}').then((module) => module.${name}(...args))`;
  return request({ source, args }) as Promise<never>;
}

/** Runs `fn` in Chrome. It travels as text, so it sees only its arguments; they and its result are plain data. */
export function inPage<Args extends unknown[], Result>(
  fn: (forel: Forel, ...args: Args) => Result,
  ...args: Args
): Promise<Awaited<Result>> {
  return request({ source: fn.toString(), args }) as Promise<never>;
}
