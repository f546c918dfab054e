/** The ways to read and work the demo's Watch and Race views. A `name` is an element's id without its prefix. */
import type { KeyInput } from 'puppeteer-core';
import { expect } from 'vitest';
import { COOLING_MS } from '../../demo/race/race.ts';
import type { Site } from './site.ts';

/** One exchange with the browser, where Puppeteer's `$eval` takes several. */
function textOf(site: Site, id: string): Promise<string> {
  return site.page.evaluate((id) => document.getElementById(id).textContent, id);
}

/** Actions wait for their film. */
export function driveWatch(site: Site) {
  const text = (name: string) => textOf(site, `watch-${name}`);
  const ready = () =>
    site.page.evaluate(async () => {
      while (document.getElementById('panel-watch').ariaBusy !== 'false')
        await new Promise((next) => setTimeout(next));
    });
  return {
    text,
    ready,
    drawn: (layer: string) =>
      site.page.evaluate(
        (layer) => document.querySelectorAll(`#watch-board .watch-${layer} path`).length,
        layer,
      ),
    value: async () => Number((await text('value')).replaceAll(',', '').replace('−', '-')),
    async choose(name: string, value: string) {
      await ready();
      await site.page.select(`#watch-${name}`, value);
      await ready();
    },
    async press(name: string, ...keys: KeyInput[]) {
      // Puppeteer's own `focus` takes no SVG element.
      await site.page.evaluate((id) => document.getElementById(id).focus(), `watch-${name}`);
      for (const key of keys) await site.page.keyboard.press(key);
      await ready();
    },
  };
}

export function driveRace(site: Site) {
  return {
    text: (name: string) => textOf(site, `race-${name}`),
    /** Starts by keyboard. The pause after a stopped run only makes times fairer, so it is cut out. */
    async start(rules: Record<string, string>) {
      await site.page.waitForSelector('#race-chart svg');
      await site.page.evaluate((cooling) => {
        const { setTimeout } = window;
        window.setTimeout = (action, delay, ...rest) =>
          setTimeout(action, delay === cooling ? 0 : delay, ...rest);
      }, COOLING_MS);
      for (const [name, value] of Object.entries({ task: 'kmeans', ...rules }))
        await site.page.select(`#race-${name}`, value);
      await site.page.focus('#race-start');
      await site.page.keyboard.press('Enter');
    },
    status: (words: string) => site.page.waitForSelector(`#race-status::-p-text(${words})`),
    json: async () => JSON.parse((await site.download('#race-json')).bytes.toString()),
    workersEnd: () => expect.poll(() => site.page.workers().length, { timeout: 60_000 }).toBe(0),
  };
}
