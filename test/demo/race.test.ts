import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { WORKLOADS } from '../../bench/workloads.ts';
import { enter } from '../../demo/race/contestants.ts';
import { compare, type Race } from '../../demo/race/race.ts';
import { verdictOf } from '../../demo/race/table.ts';
import { CLUSTERS } from '../../demo/race/tasks.ts';
import { useSite } from '../support/site.ts';
import { driveRace } from '../support/views.ts';

describe('contestants', () => {
  test.each(['kmeans', 'tree', 'ward', 'average'] as const)('all do the same job in %s', async (task) => {
    // k-means needs many rows before its limit on iterations matters.
    const points = WORKLOADS.plane(task === 'kmeans' ? 4000 : 125);
    const labels = await (await enter('cpu')).prepare(task, points)();
    expect(new Set(Array.from(labels)).size).toBe(CLUSTERS);
    for (const lane of ['reference', 'peer'] as const) {
      expect(compare(labels, await (await enter(lane)).prepare(task, points)()).equal, lane).toBe(true);
    }
  });

  test.each([
    ['usual', 'single'],
    ['hdbscan', 'reference'],
    ['map', 'single'],
  ] as const)('%s is alike on the CPU and %s', async (task, other) => {
    const points = WORKLOADS.plane(125);
    const [own, theirs] = [
      await (await enter('cpu')).prepare(task, points)(),
      await (await enter(other)).prepare(task, points)(),
    ];
    expect([new Set(Array.from(own)).size > 3, compare(own, theirs).equal]).toEqual([true, true]);
  });

  test('labels are equal under any numbering, and one moved row is reported', () => {
    expect(compare([0, 0, 1, 2], [5, 5, 0, 1]).equal).toBe(true);
    const labels = Array.from({ length: 100_000 }, (_, row) => row % 2);
    const agreement = { with: 'cpu', ...compare(labels, labels.with(0, 1)) };
    const race = { results: [{ status: 'finished', agreement }] } as Race;
    expect(verdictOf(race)).toBe('The labels differed in 1 of 1 comparison.');
  });
});

describe('with WebGPU', () => {
  const site = useSite('race');
  const { text, start, status, json, workersEnd } = driveRace(site);

  test('stays stopped after a double click, keeps its results through a reload, and copies them', async () => {
    await start({ task: 'usual', data: 'plane', largest: '1024000', limit: '0.25' });
    await site.page.waitForSelector('#race-table tbody tr:nth-child(2)');
    await site.page.click('#race-start', { count: 2 });
    await status('Stopped early');
    const [table, { results }] = [await text('table'), await json()];
    expect(Math.max(...results.map(({ milliseconds }) => milliseconds))).toBeLessThanOrEqual(250);
    await site.page.reload();
    await status('Stopped early');
    expect(await text('table')).toBe(table);
    await site.page.click('#race-copy');
    expect(await text('markdown')).toMatch(
      /^k-means, no options on .*\n\n\| Points \| CPU .*\n\| --- .*\n\| 125 \|(.|\n)*Adapter: /,
    );
  });

  test('times all five, names the adapter, and exports what it shows', async () => {
    await site.page.setViewport({ width: 340, height: 800 });
    await start({ data: 'plane', largest: '250', limit: '30' });
    await status('Finished');
    expect(await text('status')).toBe('Finished. The labels were equal in all 8 comparisons.');
    const { vendor, software } = await site.page.evaluate(async () => {
      const adapter = await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' });
      return { vendor: adapter?.info.vendor, software: adapter?.info.isFallbackAdapter };
    });
    expect((await text('adapter')).toLowerCase()).toContain(vendor);
    expect((await text('adapter')).startsWith('Software adapter')).toBe(software);
    expect(await site.page.$$('#race-chart [aria-label="dot"] path')).toHaveLength(10);
    expect(await site.page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(340);

    const { results, ...conditions } = await json();
    expect(conditions).toMatchObject({ task: 'k-means, given start', softwareAdapter: software });
    const names = ['CPU', 'One thread', software ? 'WebGPU (software)' : 'WebGPU', 'Reference', 'ml-kmeans'];
    expect(results).toMatchObject(
      [125, 250].flatMap((points) =>
        names.map((contestant, at) => ({ contestant, points, labelsEqual: at === 0 ? null : true })),
      ),
    );
    const cells = await site.page.$$eval('#race-table td', (all) => all.map((cell) => cell.textContent));
    for (const [at, cell] of cells.entries()) {
      const shown = Number.parseFloat(cell) * (cell.includes('ms') ? 1 : 1000);
      // A cell has at least two digits.
      expect(Math.abs(shown / results[at].milliseconds - 1)).toBeLessThan(0.051);
    }
    const { name, bytes } = await site.download('#race-csv');
    const rows = Papa.parse(bytes.toString().trim(), { header: true, dynamicTyping: true }).data;
    expect(name).toBe('forel-race-kmeans.csv');
    expect(rows).toEqual(results.map((result: object) => ({ ...result, ...conditions })));
    await workersEnd();
  });

  test('stops on request and on leaving the tab, and keeps what was measured', async () => {
    await start({ data: 'plane', largest: '1024000', limit: '30' });
    await site.page.waitForSelector('#race-table td');
    await site.page.click('#race-start');
    await status('Stopped early');
    expect((await json()).results[0]).toMatchObject({ contestant: 'CPU', points: 125, status: 'finished' });
    await workersEnd();
    await start({});
    await status('Timing');
    await site.page.click('#tab-watch');
    await status('when you left this view');
  });

  test('stays stopped after Enter twice, and keeps running under a held Enter', async () => {
    const { keyboard } = site.page;
    await start({ data: 'plane', largest: '1024000', limit: '30' });
    await site.page.waitForSelector('#race-table td');
    await keyboard.press('Enter');
    await keyboard.press('Enter');
    expect([await text('start'), await text('status')]).toEqual([
      'Start the race',
      expect.stringMatching(/^Stopped early/),
    ]);
    await keyboard.down('Shift');
    await keyboard.press('Tab');
    await keyboard.up('Shift');
    // The second is a repeat.
    await keyboard.down('Enter');
    await keyboard.down('Enter');
    expect(await text('start')).toBe('Stop the race');
  });

  test('stops behind another tab, and keeps its results when the next race measures nothing', async () => {
    await start({ data: 'plane', largest: '1024000', limit: '30' });
    await site.page.waitForSelector('#race-table td');
    await (await site.page.browserContext().newPage()).bringToFront();
    await expect.poll(() => text('status'), { timeout: 60_000 }).toMatch(/^Stopped when the page was left/);
    await site.page.bringToFront();
    const table = await text('table');
    await site.page.select('#race-task', 'ward');
    await site.page.$eval('#race-start', (button) => [button.click(), button.click()]);
    await status('The previous results are still shown');
    await site.page.reload();
    await status('Stopped when the page was left');
    expect(await text('table')).toBe(table);
    expect(await site.page.$$eval('#race-rules select', (all) => all.map(({ value }) => value))).toEqual([
      'ward',
      'plane',
      '1024000',
      '30',
    ]);
  });
});

describe('without WebGPU', () => {
  const site = useSite('race', { webgpu: false });
  const { text, start, status, json, workersEnd } = driveRace(site);

  test('races the others, and ends those that run too long', async () => {
    // The peer's work is cubic: at 2,000 points, billions of steps.
    await start({ task: 'ward', data: 'plane', largest: '2000', limit: '0.25' });
    await status('Finished');
    expect(await text('adapter')).toMatch(/^Unavailable/);
    const { adapter, results } = await json();
    const of = (name: string) =>
      results.filter(({ contestant }: { contestant: string }) => contestant === name);
    expect([adapter, of('WebGPU')]).toMatchObject([null, [{ status: 'unavailable', milliseconds: null }]]);
    const stopped = of('ml-hclust').filter(({ status }: { status: string }) => status === 'stopped');
    expect(stopped).toEqual([of('ml-hclust').at(-1)]);
    expect(stopped[0].milliseconds).toBeNull();
    expect(await text('table')).toContain('stoppedover 0.25\u00a0s');
    await site.page.click('#race-copy');
    expect(await text('markdown')).toContain('| stopped over 0.25\u00a0s |');
    await workersEnd();
  });

  test('copies the reasons for missing times, and withdraws "Copied." at the next race', async () => {
    await site.page
      .browserContext()
      .overridePermissions(site.url, ['clipboard-read', 'clipboard-sanitized-write']);
    await start({ data: 'plane', largest: '1024000', limit: '30' });
    await site.page.waitForSelector('#race-reasons li');
    await site.page.keyboard.press('Enter');
    await status('Stopped early');
    await site.page.click('#race-copy');
    await site.page.waitForSelector('#race-copied::-p-text(Copied.)');
    expect(await site.page.evaluate(() => navigator.clipboard.readText())).toMatch(
      /\|\n\n- WebGPU, unavailable at 125 points: \w.*\n\nStopped early\. The labels were equal/,
    );
    await start({});
    expect(await text('copied')).toBe('');
  });
});
