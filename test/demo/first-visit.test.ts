import { describe, expect, test } from 'vitest';
import { useExplore } from '../support/explore.ts';
import { csv } from '../support/tables.ts';

const PATIENCE = { timeout: 60_000 };
const PHONE = { width: 360, height: 640 };
const {
  site,
  settled,
  text,
  value,
  sizes,
  picture,
  isPainted,
  choose,
  enter,
  click,
  follow,
  startLongRun,
  openFile,
} = useExplore({ link: '?method=kmeans', onePage: true });

const inView = async (selector: string) =>
  (await site.page.$(selector))?.isIntersectingViewport({ threshold: 0.99 });

describe('a file or a sample gives an answer', () => {
  test('opens on cluster with its reason, and hands its k to the next method', async () => {
    await site.page.evaluate(() => sessionStorage.clear());
    await site.page.goto(site.url);
    await settled();
    expect([await value('#method'), await sizes()]).toEqual(['cluster', [200, 200, 200]]);
    await choose('#shape', 'customers');
    expect(await text('#reason')).toMatch(/^Found 4 clusters/);
    expect(await text('#columns')).toMatch(/incomescaled, \d+ gaps filled.*planleft out: category/);
    expect(await text('#sizes')).toContain('high income');
    await choose('#method', 'kmeans');
    expect([await value('#option-k'), (await sizes()).length]).toEqual(['4', 4]);
    await click('#columns label:last-child');
    await choose('#missing', 'skip');
    expect(await text('#columns')).toMatch(/incomescaled[^,]*planas a category/);
    expect(await text('#code')).toMatch(/--columns plan --missing skip/);
  });

  test('takes an alternative, goes back, and drops it when a setting changes', async () => {
    await follow('?shape=customers');
    const best = await sizes();
    expect(await text('#sizes')).toMatch(/stability [01]\.\d\d/);
    const second = '#alternatives button:nth-child(2)';
    await click(second);
    expect((await sizes()).length).toBe(Number.parseInt(await text(second), 10));
    expect(await sizes()).not.toEqual(best);
    expect([await text('#code'), site.page.url()].join()).toMatch(/--alternative 1.*alternative=1/s);
    await click('#alternatives button');
    expect(await sizes()).toEqual(best);
    await click(second);
    await choose('#backend', 'cpu');
    expect([await sizes(), await text('#alternatives [aria-pressed="true"]')]).toEqual([best, 'Best']);
    await choose('#method', 'leiden');
    expect([await text('#error'), await inView('#alternatives')]).toEqual(['', false]);
    expect(await text('#code')).toMatch(/^forel leiden customers.csv --out/);
  });

  test('draws embeddings on a map, names their topics, and lists a row’s neighbours', async () => {
    await follow('?shape=embeddings&rows=150');
    expect(await text('#sizes')).toMatch(/refund.*password.*parcel/);
    const [map, before] = [await picture(), await sizes()];
    expect(await site.page.$eval('#plot', (plot) => plot.ariaLabel)).toContain('UMAP');
    await choose('#view', 'components');
    expect([(await picture()) === map, await sizes()]).toEqual([false, before]);
    await site.page.focus('#plot');
    await site.page.keyboard.press('Enter');
    await site.page.waitForSelector('#tip', { visible: true });
    expect(await text('#tip')).toContain('Nearest rowsA question');
  });

  test('draws places over coasts, and takes lengths with a unit', async () => {
    await choose('#shape', 'places');
    await expect.poll(() => isPainted('--edge'), PATIENCE).toBe(true);
    await choose('#method', 'dbscan');
    expect(await value('#option-radius')).toMatch(/ km$/);
    await enter('#option-radius', '60 mi');
    expect([(await sizes()).length, await text('#code')]).toEqual([
      6,
      expect.stringContaining('--radius 96560.64'),
    ]);
  });

  test('keeps the scaling under a height or a radius, and draws the height that was typed', async () => {
    await follow('?shape=customers&method=linkage');
    await enter('#option-height', '12');
    expect([await value('#option-k'), (await sizes()).length]).toEqual(['4', 4]);
    expect(await text('#dendrogram-note')).toContain('cut at height 12 of');
    await choose('#method', 'forel');
    expect(await text('#columns')).toContain('agescaled');
  });

  test('keeps a metric between methods, swaps unnamed degrees, and drops it for another file', async () => {
    await openFile(
      'xy.csv',
      csv('X,Y', 30, (i) => [10 + 20 * (i % 2) + i / 100, 50 + (i % 7) / 50]),
    );
    await choose('#method', 'linkage');
    await choose('#option-metric', 'haversine');
    await choose('#method', 'kmeans');
    expect([await value('#option-metric'), await text('#columns')]).toEqual([
      'haversine',
      'XlongitudeYlatitude',
    ]);
    await click('#swap');
    expect([await text('#columns'), await text('#code')]).toEqual([
      'XlatitudeYlongitude',
      expect.stringContaining('--columns X --columns Y'),
    ]);
    await choose('#method', 'macqueen');
    expect(await text('#about')).toContain('cannot take the haversine metric');
    await choose('#method', 'kmeans');
    await openFile('three.csv', 'a,b,c\n1,2,3\n4,5,9\n7,1,1\n');
    expect([await text('#error'), await value('#option-metric')]).toEqual(['', 'automatic']);
  });

  test('gives columns of one name a tick each and a model, and a card that reaches every column', async () => {
    const long = `x${'_long'.repeat(30)}`;
    await openFile('twice.csv', 'x,x\n0,1.5\n1,3\n9,20\n11,24\n');
    expect(await text('#columns')).toBe('x (1)as it isx (2)as it is');
    expect(JSON.parse((await site.download('#save-model')).bytes.toString()).columns).toEqual([
      'x (1)',
      'x (2)',
    ]);
    const names = [long, ...Array.from({ length: 50 }, (_, c) => `note ${c}`)];
    await openFile(
      'wide.csv',
      csv(names.join(), 4, (i) => [i * i + 0.5, ...names.slice(1).map(() => 'word')]),
    );
    expect((await (await site.page.$('#columns input'))?.boundingBox())?.width).toBeGreaterThan(10);
    await site.page.focus('#plot');
    await site.page.keyboard.press('Enter');
    await site.page.waitForSelector('#tip.pinned', { visible: true });
    expect(await text('#tip')).toContain('note 49');
  });

  test('says why the clusters are not k, and shows picked noise', async () => {
    await openFile('few.csv', 'x\n0.5\n0.5\n0.5\n0.5\n0.5\n9\n');
    expect(await text('#notes')).toContain('2 clusters and not 3');
    await choose('#method', 'dbscan');
    await enter('#option-radius', '1');
    await site.page.click('#sizes li:last-child button');
    expect(await isPainted('--ink')).toBe(true);
  });
});

test('shows coloured pixels from 1,000 to 400,000 points, on small and large canvases', async () => {
  await follow('?method=kmeans&restarts=1&maxIterations=1');
  for (const rows of ['1000', '100000', '400000']) {
    await choose('#rows', rows);
    for (const deviceScaleFactor of [1, 2])
      for (const size of [PHONE, { width: 1280, height: 800 }]) {
        await site.page.setViewport({ ...size, deviceScaleFactor });
        const ratio = () =>
          site.page.$eval('#plot', (plot) => Math.round((20 * plot.width) / plot.clientWidth) / 20);
        await expect.poll(ratio, PATIENCE).toBe(deviceScaleFactor);
        expect(await isPainted('--cluster-2'), `${rows} ${size.width} ${deviceScaleFactor}`).toBe(true);
      }
  }
});

test('keeps a shape’s settings through Back and a reload, and a file in the list', async () => {
  await choose('#shape', 'moons');
  await choose('#method', 'dbscan');
  await enter('#option-radius', '0.2');
  const [link, before] = [site.page.url(), await picture()];
  await site.page.goto('about:blank');
  await site.page.goBack();
  await site.page.reload();
  await settled();
  expect(await Promise.all(['#shape', '#method', '#option-radius'].map(value))).toEqual([
    'moons',
    'dbscan',
    '0.2',
  ]);
  expect([site.page.url(), (await picture()) === before]).toEqual([link, true]);
  await openFile('own.csv', 'x\n0.5\n3\n7\n');
  await choose('#shape', 'rings');
  await choose('#shape', 'file:own.csv');
  expect(await text('#source')).toContain('own.csv');
});

test('keeps a message and Cancel in view on a phone, and stays cancelled after a double click', async () => {
  await site.page.setViewport(PHONE);
  await enter('#option-k', '999');
  expect(await inView('#error')).toBe(true);
  await enter('#option-k', '3');
  await choose('#backend', 'webgpu');
  await startLongRun();
  expect(await inView('#cancel')).toBe(true);
  await site.page.click('#cancel', { count: 2 });
  expect(await site.page.$eval('#panel-explore', (panel) => panel.ariaBusy)).toBe('false');
});

test('a race waits for Explore’s run', async () => {
  await startLongRun();
  await site.page.click('#tab-race');
  await site.page.locator('#race-start').click();
  await site.page.waitForSelector('#race-status::-p-text(Waiting for Explore)');
  await site.page.click('#tab-explore');
  await expect.poll(() => text('#race-status'), PATIENCE).toContain('when you left this view');
});
