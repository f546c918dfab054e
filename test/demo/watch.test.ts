import { describe, expect, test } from 'vitest';
import { dealGroups, record } from '../../demo/watch/record.ts';
import { MAX_POINTS, PRESETS, presetSpots, type Spot, withSpot } from '../../demo/watch/sketch.ts';
import { adjustedRand, kmeans, minSum } from '../../src/reference/index.ts';
import { useSite } from '../support/site.ts';
import { driveWatch } from '../support/views.ts';

const onLine = (...xs: number[]): Float64Array => Float64Array.from(xs.flatMap((x) => [x, 0]));
const SETTINGS = { k: 3, radius: 10, seed: 0 };

describe('recording', () => {
  test("follows the sphere of the article's example", async () => {
    const { frames } = await record({ ...SETTINGS, algorithm: 'forel', points: onLine(0, -9, 8, 9) });
    const first = frames.filter(({ reading }) => reading?.stretch === 0);
    const close = (...values: number[]) => values.map((value) => expect.closeTo(value, 9));
    expect(first.map(({ sphere }) => sphere?.[0])).toEqual(close(0, 2, 17 / 3));
    expect(first.map(({ reading }) => reading?.value)).toEqual(close(174, 211, 754 / 3));
    expect(first.map(({ labels }) => labels.join())).toEqual(['0,0,0,0', '0,-1,0,0', '0,-1,0,0']);
    expect([frames.at(-1)?.labels.join(), frames.at(-1)?.settled?.length]).toEqual(['0,1,0,0', 2]);
  });

  test('grows the tree from its shortest edge, then cuts it where F is least', async () => {
    const { frames } = await record({ ...SETTINGS, algorithm: 'tree', k: 2, points: onLine(0, 3, 7, 9) });
    expect(frames.map(({ reading }) => reading?.value)).toEqual([0, 2, 5, 9, 3, 0]);
    expect(frames.slice(1, 4).map(({ marked }) => marked?.join())).toEqual(['2,3', '0,1', '1,2']);
    expect(frames.at(-1)?.labels.join()).toBe('0,1,1,1');
  });

  test.each(['kmeans', 'minSum'] as const)('%s falls to the reference’s labels', async (algorithm) => {
    const spots = presetSpots(PRESETS.blobs);
    const script = { ...SETTINGS, algorithm, k: 5, points: Float64Array.from(spots.flat()) };
    const { frames } = await record(script);
    const values = frames.flatMap(({ reading }) => reading?.value ?? []);
    expect(values.length).toBeGreaterThan(2);
    expect(values).toEqual(values.toSorted((a, b) => b - a));
    const { labels } = { kmeans, minSum }[algorithm](spots, { initialLabels: dealGroups(script) });
    expect(adjustedRand(frames.at(-1)?.labels ?? [], labels)).toBe(1);
  });

  test('the sum beside a move of the centres is that of the board', async () => {
    const { frames } = await record({
      ...SETTINGS,
      algorithm: 'kmeans',
      k: 2,
      points: onLine(0, 1, 10, 12, 30),
    });
    const moves = frames.filter(({ caption }) => caption.startsWith('Each centre moves'));
    const sums = moves.map(({ labels, centers }) =>
      [0, 1, 10, 12, 30].reduce((sum, x, row) => sum + (x - centers[2 * labels[row]]) ** 2, 0),
    );
    expect(moves.length).toBeGreaterThan(0);
    expect(moves.map(({ reading }) => reading?.value)).toEqual(sums.map((sum) => expect.closeTo(sum, 9)));
  });

  test('the pen adds no point off the board, on another, or past the limit', () => {
    const one: Spot[] = [[5, 5]];
    expect([withSpot(one, [-1, 5]), withSpot(one, [5, 5])]).toEqual([one, one]);
    expect(withSpot(Array(MAX_POINTS - 1).fill(one[0]), [9, 9])).toHaveLength(MAX_POINTS);
    expect(withSpot(Array(MAX_POINTS).fill(one[0]), [9, 9])).toHaveLength(MAX_POINTS);
  });
});

describe('with WebGPU', () => {
  const site = useSite('watch');
  const { text, ready, drawn, value, choose, press } = driveWatch(site);

  test('steps, plays and pauses the sphere, whose sum rises', async () => {
    const sphere = () => site.page.$eval('.watch-spheres .moving', (node) => node.getAttribute('style'));
    await choose('speed', '0.25');
    const [start, sum] = [await sphere(), await value()];
    await press('step', 'Enter');
    expect(await sphere()).not.toBe(start);
    expect(await value()).toBeGreaterThan(sum);
    await press('back', 'Enter');
    expect([await sphere(), await value()]).toEqual([start, sum]);

    await press('play', 'Enter');
    expect(await text('play')).toBe('Pause');
    await press('play', 'Enter');
    expect(await text('play')).toBe('Play');
    await press('play', 'Enter');
    await site.page.click('#tab-race');
    await site.page.waitForSelector('#panel-watch', { hidden: true });
    expect(await text('play')).toBe('Play');

    await site.page.click('#tab-watch');
    await site.page.waitForSelector('#watch-trace svg', { visible: true });
    await choose('speed', '16');
    await site.page.click('#watch-play');
    await site.page.waitForSelector('#watch-play::-p-text(Replay)');
    expect(await text('caption')).toContain(`Done: ${await drawn('spheres')} clusters`);
  });

  test('grows a tree on points drawn by keyboard, and shows F', async () => {
    await choose('algorithm', 'tree');
    await press('k', 'Home');
    await press('clear', 'Enter');
    expect(await text('caption')).toBe('Draw at least 2 points on the board.');
    // A key moves the cursor by 2, so these are the points 0, 6, 14 and 18.
    for (const moves of [0, 3, 4, 2]) await press('board', ...Array(moves).fill('ArrowRight'), 'Enter');
    await press('step', 'Enter', 'Enter');
    expect([await drawn('points'), await drawn('edges'), await value()]).toEqual([4, 2, 10]);
    await press('seek', 'End');
    expect([await text('name'), await value()]).toEqual(['F', 0]);
    expect([await drawn('edges'), await drawn('cuts')]).toEqual([2, 1]);
    await press('board', 'Delete');
    expect(await text('count')).toBe('2 points');
  });

  test('draws and erases by pointer, at the width of a phone', async () => {
    const { page } = site;
    await page.setViewport({ width: 340, height: 800 });
    await ready();
    await page.click('#watch-clear');
    async function stroke(): Promise<void> {
      const { x, y, width, height } = await page.$eval('#watch-board', (board) => {
        board.scrollIntoView();
        return board.getBoundingClientRect().toJSON();
      });
      await page.mouse.move(x + 0.2 * width, y + height / 2);
      await page.mouse.down();
      await page.mouse.move(x + 0.8 * width, y + height / 2, { steps: 3 });
      await page.mouse.up();
      await ready();
    }
    await stroke();
    const points = await drawn('points');
    expect(points).toBeGreaterThan(20);
    expect(await text('caption')).toMatch(/^Sphere 1 starts/);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(340);
    await choose('tool', 'eraser');
    await stroke();
    expect(await drawn('points')).toBeLessThan(points / 4);
  });

  test('takes a tap and not a swipe, and outlasts a preset and a reload', async () => {
    await site.page.setViewport({ width: 360, height: 640, hasTouch: true });
    await ready();
    expect(await site.page.$eval('#watch-about', (node) => node.textContent)).toContain(
      'd is a point’s distance',
    );
    await site.page.$eval('#watch-clear', (button) => button.click());
    const { x, y, width, height } = await site.page.$eval('.watch-stage > svg', (board) =>
      board.getBoundingClientRect().toJSON(),
    );
    const [across, down] = [x + width / 2, y + height / 2];
    await site.page.touchscreen.tap(across, down);
    const finger = await site.page.touchscreen.touchStart(across + 40, down + 40);
    for (let step = 1; step <= 6; step++) await finger.move(across + 40, down + 40 - 20 * step);
    await finger.end();
    await site.page.waitForFunction(() => scrollY > 0);
    expect(await text('count')).toBe('1 point');
    await site.page.select('#watch-preset', 'moons');
    await site.page.select('#watch-preset', 'own');
    await site.page.reload();
    await ready();
    expect(await text('count')).toBe('1 point');
  });

  test('keeps a drawing, with its k, when a shape is touched or the board is cleared', async () => {
    await choose('algorithm', 'kmeans');
    await press('clear', 'Enter');
    await press('board', 'Enter', 'ArrowRight', 'Enter');
    await press('k', 'End');
    await choose('preset', 'moons');
    await site.page.click('#watch-board');
    expect([await text('count'), await text('k-value')]).toEqual(['181 points', '2']);
    await press('clear', 'Enter', 'Enter');
    await site.page.reload();
    await ready();
    expect(await text('preset')).toMatch(/BlobsYour ownYour own 2Your own 3$/);
    const seen = [];
    for (const source of ['own', 'own-2', 'own-3', 'moons']) {
      await choose('preset', source);
      seen.push([await drawn('points'), await text('k-value')].join());
    }
    expect(seen).toEqual(['2,10', '181,2', '0,2', '180,2']);
  });

  test('has the same algorithm, settings and start after a reload', async () => {
    const shown = () =>
      site.page.$eval('#panel-watch', (panel) => ({
        values: Array.from(panel.querySelectorAll('select, input'), ({ value }) => value),
        points: panel.querySelector('.watch-points').innerHTML,
      }));
    await ready();
    await press('radius', 'End');
    await choose('algorithm', 'minSum');
    await choose('preset', 'rings');
    await press('k', 'ArrowRight');
    await press('restart', 'Enter');
    await choose('speed', '4');
    await choose('tool', 'eraser');
    const before = await shown();
    expect(before.values).toEqual(['minSum', '40', '4', '4', '0', 'rings', 'eraser']);
    await site.page.reload();
    await ready();
    expect(await shown()).toEqual(before);
  });
});

describe('without WebGPU', () => {
  const site = useSite('watch', { webgpu: false });
  const { text, drawn, value, choose, press } = driveWatch(site);

  test('moves the points of Problems 4 and 5 on the CPU, and says so', async () => {
    await choose('preset', 'blobs');
    for (const algorithm of ['kmeans', 'minSum']) {
      await choose('algorithm', algorithm);
      expect(await text('origin')).toContain(`${algorithm}, run on the CPU`);
      await press('step', 'Enter', 'Enter');
      const early = await value();
      expect(await drawn('marked')).toBeGreaterThan(0);
      expect(await drawn('centers')).toBe(algorithm === 'kmeans' ? 5 : 0);
      await press('seek', 'End');
      expect(await text('caption')).toContain('Done');
      expect(await value()).toBeLessThan(early);
      await press('restart', 'Enter');
      await press('step', 'Enter', 'Enter');
      expect(await value()).not.toBe(early);
    }
  });
});
