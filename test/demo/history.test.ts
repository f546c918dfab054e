/** Back and Forward, among the views and to another page. */
import { expect, inject, test } from 'vitest';
import { useExplore } from '../support/explore.ts';
import { driveRace, driveWatch } from '../support/views.ts';

const explore = useExplore();
const { site } = explore;
const watch = driveWatch(site);
const race = driveRace(site);

async function visit(view: string) {
  await site.page.click(`#tab-${view}`);
  await site.page.waitForSelector(`#panel-${view}:not([hidden]) section`);
}

test('each view has its own title in the history, and Back leaves its settings as they are', async () => {
  const session = await site.page.createCDPSession();
  const titles = async () =>
    (await session.send('Page.getNavigationHistory')).entries.slice(1).map(({ title }) => title);
  const views = ['Explore', 'Watch', 'Race', 'Watch', 'Race'];
  for (const view of views.slice(1, 4)) await visit(view.toLowerCase());
  await watch.choose('algorithm', 'tree');
  await visit('race');
  await site.page.select('#race-task', 'ward');

  await site.page.goBack();
  await site.page.goBack();
  await site.page.waitForSelector('#panel-race:not([hidden])');
  await site.page.goBack();
  await site.page.waitForSelector('#panel-watch:not([hidden])');
  await expect.poll(titles).toEqual(views.map((view) => `${view} · forel: clustering in your browser`));
  const chosen = await site.page.$$eval('#watch-algorithm, #race-task', (all) =>
    all.map(({ value }) => value),
  );
  expect(chosen).toEqual(['tree', 'ward']);
});

test('a race stops when the page is left, and every view works after the back-forward cache', async () => {
  await visit('watch');
  await watch.choose('algorithm', 'kmeans');
  await visit('race');
  await race.start({ data: 'plane', largest: '1024000', limit: '30' });
  await site.page.waitForSelector('#race-table td');
  await site.page.evaluate(() =>
    addEventListener('pageshow', ({ persisted }) => Object.assign(window, { persisted })),
  );
  await site.page.goto(inject('harness').pageUrl);
  await site.page.goBack();
  expect(await site.page.evaluate('window.persisted')).toBe(true);

  expect([await race.text('start'), await race.text('status')]).toEqual([
    'Start the race',
    expect.stringMatching(/^Stopped when the page was left/),
  ]);
  expect(await race.text('table')).toMatch(/125[\d.]+\sm?s/);
  await race.start({ task: 'tree', largest: '250' });
  await race.status('Finished. The labels were equal in all 8 comparisons.');

  await visit('watch');
  await watch.choose('preset', 'blobs');
  await watch.press('seek', 'End');
  expect(await watch.text('caption')).toBe('No point changes its group. Done: 5 clusters.');

  await visit('explore');
  await explore.choose('#shape', 'moons');
  expect(await explore.sizes()).toEqual([300, 300]);
});
