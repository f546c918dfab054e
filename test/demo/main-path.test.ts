/** A first visit, through all three views. Only `npm run test:engines` runs it, in Firefox; other files cover Chrome. */
import { expect, test } from 'vitest';
import { useExplore } from '../support/explore.ts';
import { driveRace, driveWatch } from '../support/views.ts';

const { site, sizes, fact, isPainted, choose, openFile } = useExplore({ link: '' });

test('clusters a sample and a file, saves the labels, plays a run and races', async () => {
  expect([await sizes(), await isPainted('--cluster-0')]).toEqual([[200, 200, 200], true]);
  const rows = Array.from(
    { length: 60 },
    (_, row) => `${100 * (row % 2) + Math.sin(row)},${100 * (row % 2) + Math.cos(3 * row)}`,
  );
  await openFile('pairs.csv', `x,y\n${rows.join('\n')}\n`);
  await choose('#method', 'kmeans');
  await choose('#backend', 'webgpu');
  expect([await sizes(), await fact('Backend')]).toEqual([[30, 30], expect.stringContaining('WebGPU')]);
  const saved = (await site.download('#save-rows')).bytes.toString().trim().split(/\r?\n/);
  expect(saved).toEqual(['x,y,cluster', ...rows.map((row, at) => `${row},${at % 2}`)]);

  const watch = driveWatch(site);
  await site.page.click('#tab-watch');
  await watch.ready();
  await site.page.click('#watch-board');
  await watch.choose('speed', '16');
  await site.page.click('#watch-play');
  await site.page.waitForSelector('#watch-play::-p-text(Replay)');
  expect(await watch.drawn('points')).toBe(181);
  expect(await watch.text('caption')).toContain(`Done: ${await watch.drawn('spheres')} clusters`);

  const race = driveRace(site);
  await site.page.click('#tab-race');
  await race.start({ data: 'plane', largest: '250', limit: '30' });
  await race.status('Finished');
  expect(await race.text('status')).toBe('Finished. The labels were equal in all 8 comparisons.');
});
