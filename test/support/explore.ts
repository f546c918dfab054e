import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ElementHandle } from 'puppeteer-core';
import { beforeEach } from 'vitest';
import { followHash, useSite } from './site.ts';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** Opens the Explore view before each test, and gives the ways to read and work it. Actions wait for their run. */
export function useExplore(options?: { webgpu?: boolean; link?: string; onePage?: boolean }) {
  const site = useSite('explore', { link: '?method=treeCut', ...options });

  async function settled(): Promise<void> {
    await site.page.waitForFunction(() => document.getElementById('panel-explore')?.ariaBusy === 'false', {
      polling: 10,
    });
  }

  function text(selector: string): Promise<string> {
    return site.page.$eval(selector, (node) => node.textContent);
  }

  function value(selector: string): Promise<string> {
    return site.page.$eval(selector, (input) => (input as HTMLInputElement).value);
  }

  function fact(name: string): Promise<string> {
    return text(`::-p-xpath(//*[@id="facts"]/dt[.="${name}"]/following-sibling::dd[1])`);
  }

  function sizes(): Promise<number[]> {
    return site.page.$$eval('#sizes .size', (nodes) =>
      nodes.map((node) => Number(node.textContent.replaceAll(',', ''))),
    );
  }

  function picture(): Promise<string> {
    return site.page.$eval('#plot', (canvas) => (canvas as HTMLCanvasElement).toDataURL());
  }

  /** Whether any pixel of the canvas has the colour of this CSS property. */
  function isPainted(property: string): Promise<boolean> {
    return site.page.$eval(
      '#plot',
      (node, name) => {
        const canvas = node as HTMLCanvasElement;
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
    await site.page.select(selector, value);
    await settled();
  }

  async function enter(selector: string, value: string): Promise<void> {
    await site.page.$eval(selector, (input) => (input as HTMLInputElement).select());
    await site.page.focus(selector);
    await (value ? site.page.keyboard.sendCharacter(value) : site.page.keyboard.press('Backspace'));
    await site.page.keyboard.press('Enter');
    await settled();
  }

  async function click(selector: string): Promise<void> {
    await site.page.click(selector);
    await settled();
  }

  /** Sets many controls in one run, as a pasted link does. */
  async function follow(link: string): Promise<void> {
    await followHash(site.page, `#explore${link}`);
    await settled();
  }

  async function showMoreOptions(): Promise<void> {
    await (await site.page.$('#options details:not([open]) summary'))?.click();
  }

  async function reload(): Promise<void> {
    await site.page.reload();
    await settled();
  }

  /** A run of k-means that goes on until it is cancelled. */
  async function startLongRun(): Promise<void> {
    await choose('#method', 'kmeans');
    await showMoreOptions();
    await site.page.type('#option-restarts', '100000000\n');
    await site.page.waitForSelector('#progress[value]', { visible: true });
  }

  async function openFile(name: string, contents: string | Uint8Array): Promise<void> {
    await writeFile(join(site.folder, name), contents);
    await ((await site.page.$('#file')) as ElementHandle<HTMLInputElement>).uploadFile(
      join(site.folder, name),
    );
    await site.page.waitForFunction(
      (title) => ['source', 'error'].some((id) => document.getElementById(id)?.textContent.startsWith(title)),
      {},
      name,
    );
    await settled();
  }

  beforeEach(settled);
  return {
    site,
    settled,
    text,
    value,
    fact,
    sizes,
    picture,
    isPainted,
    choose,
    enter,
    click,
    follow,
    reload,
    showMoreOptions,
    startLongRun,
    openFile,
  };
}
