/** Explore keeps what the user has set, through other sources, failures, Cancel and the history. */
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CLI, useExplore } from '../support/explore.ts';
import { csv } from '../support/tables.ts';

const PATIENCE = { timeout: 60_000 };
const { site, settled, text, value, sizes, choose, click, enter, openFile, follow, reload, startLongRun } =
  useExplore({
    link: '?rows=150&method=kmeans&backend=cpu',
    onePage: true,
  });

const THREE = csv('a,b,c', 12, (i) => [10 * (i % 3) + i / 50, 5 * (i % 3) + i / 70, i / 9]);
const values = (...selectors: string[]) => Promise.all(selectors.map(value));
const ticks = () => site.page.$$eval('#columns input', (boxes) => boxes.map((box) => box.checked));
const visible = (selector: string) => site.page.$eval(selector, (node) => node.checkVisibility());

function drop(...files: [name: string, contents: string][]) {
  return site.page.evaluate((dropped) => {
    const dataTransfer = new DataTransfer();
    for (const [name, contents] of dropped) dataTransfer.items.add(new File([contents], name));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  }, files);
}

/** Presses a button at the moment when the page first matches `selector`, which may be too brief to wait for. */
function pressWhen(selector: string, button: string) {
  return site.page.evaluate(
    (wanted, id) =>
      new MutationObserver((_, observer) => {
        if (!document.querySelector(wanted)) return;
        observer.disconnect();
        document.querySelector(id).click();
      }).observe(document.body, { subtree: true, attributes: true, childList: true }),
    selector,
    button,
  );
}

test('a file has its settings again after a visit to a sample', async () => {
  await openFile('own.csv', THREE);
  await choose('#scale', 'standard');
  await click('#columns label:last-child');
  const code = await text('#code');
  await choose('#shape', 'moons');
  expect([await value('#scale'), await ticks()]).toEqual(['auto', [true, true]]);
  await choose('#method', 'dbscan');
  await choose('#shape', 'file:own.csv');
  expect([await values('#scale', '#method'), await ticks(), await text('#code')]).toEqual([
    ['standard', 'kmeans'],
    [true, true, false],
    code,
  ]);
});

test('an empty file gives a message, and leaves the controls and the address as they were', async () => {
  await choose('#method', 'dbscan');
  await choose('#option-metric', 'manhattan');
  await enter('#option-radius', '0.3');
  const link = site.page.url();
  await openFile('empty.csv', '');
  expect(await text('#error')).toMatch(/^empty.csv: the file has no rows/);
  expect([await values('#shape', '#option-metric', '#option-radius'), site.page.url()]).toEqual([
    ['spirals', 'manhattan', '0.3'],
    link,
  ]);
});

test('files of one name, and files dropped together, are all listed', async () => {
  await openFile('data.csv', THREE);
  await drop(['data.csv', 'x\n1\n5\n9.5\n'], ['other.csv', 'x\n1\n5\n7\n9.5\n']);
  await expect.poll(() => text('#source'), PATIENCE).toMatch(/^data.csv \(2\) · 3 points/);
  expect(await text('#shape')).toMatch(/data.csvdata.csv \(2\)other.csv$/);
  await choose('#shape', 'file:other.csv');
  expect(await text('#source')).toContain('4 points');
  await choose('#shape', 'file:data.csv');
  expect(await text('#source')).toContain('12 points');
});

test('Back and Forward lead to each file and its result', async () => {
  const go = (step: number) =>
    site.page.evaluate(
      (by) =>
        new Promise((resolve) => {
          addEventListener('popstate', () => resolve(undefined), { once: true });
          history.go(by);
        }),
      step,
    );
  await site.page.click('#tab-watch');
  await site.page.click('#tab-explore');
  await openFile('first.csv', THREE);
  await enter('#option-k', '2');
  const before = await sizes();
  for (const step of [-1, -1, 1, 1]) await go(step);
  await settled();
  expect([await value('#shape'), await sizes()]).toEqual(['file:first.csv', before]);
  await openFile('second.csv', THREE);
  await go(-1);
  await settled();
  expect([await value('#shape'), await sizes()]).toEqual(['file:first.csv', before]);
});

test('after Cancel the controls belong to one file, whether or not the second was read', async () => {
  await openFile('first.csv', THREE);
  await pressWhen('[aria-busy=true]', '#cancel');
  await drop(['second.csv', THREE.replace('a,b,c', 'p,q,r')]);
  await site.page.waitForSelector('#stopped:not([hidden])');
  await click('#columns label:last-child');
  expect([await text('#error'), await text('#code')]).toEqual([
    '',
    expect.stringContaining('first.csv -k 3 --columns a --columns b --out'),
  ]);

  await startLongRun();
  await drop(['third.csv', THREE.replace('a,b,c', 'u,v,w')]);
  await site.page.waitForSelector('#columns [title=w]');
  await click('#cancel');
  await site.page.click('#columns label:last-child');
  await choose('#method', 'treeCut');
  expect([await text('#error'), await text('#code')]).toEqual([
    '',
    expect.stringContaining('third.csv -k 3 --columns u --columns v --out'),
  ]);
});

test('Cancel of a link’s first run claims no previous result, and offers no download', async () => {
  await startLongRun();
  await site.page.reload();
  await site.page.locator('#cancel').click();
  expect((await text('#stopped')).trim()).toMatch(/^Cancelled.\s+Run again$/);
  expect(await site.page.$eval('#save-rows', (button) => button.disabled)).toBe(true);
  expect(site.page.url()).toContain('restarts=100000000');
});

test('Enter twice on Cancel leaves the run stopped, and Run again is one Tab away', async () => {
  const busy = () => site.page.$eval('#panel-explore', (panel) => panel.ariaBusy);
  await startLongRun();
  await site.page.focus('#cancel');
  await site.page.keyboard.type('\n\n');
  expect([await busy(), await visible('#stopped')]).toEqual(['false', true]);
  await site.page.keyboard.press('Tab');
  await site.page.keyboard.type('\n\n');
  expect([await busy(), await visible('#stopped')]).toEqual(['true', false]);
});

test('k outlasts a method that has none', async () => {
  await choose('#method', 'forel');
  expect(await sizes()).not.toHaveLength(3);
  await choose('#method', 'kmeans');
  expect([await value('#option-k'), (await sizes()).length]).toEqual(['3', 3]);
});

test('a reload after a failed run brings back the result that was on the page', async () => {
  await enter('#option-k', '5');
  const before = await sizes();
  await enter('#option-k', '');
  expect(await text('#error')).toContain('k is required');
  await reload();
  expect([await value('#option-k'), await sizes(), await text('#error')]).toEqual(['5', before, '']);
});

test('a typed radius outlasts other settings and methods, and a suggested one follows them', async () => {
  await follow('?shape=customers&rows=150&method=forel');
  const suggested = Number(await value('#option-radius'));
  await choose('#scale', 'none');
  expect(Number(await value('#option-radius'))).toBeGreaterThan(100 * suggested);
  await enter('#option-radius', '1.5');
  await choose('#scale', 'auto');
  await choose('#missing', 'skip');
  await choose('#method', 'kmeans');
  await choose('#method', 'forel');
  expect([await value('#option-radius'), await text('#code')]).toEqual([
    '1.5',
    expect.stringContaining('--radius 1.5sd'),
  ]);
});

test('a run that ends does not write over what is being typed', async () => {
  await choose('#method', 'forel');
  await site.page.$eval('#option-radius', (box) => box.select());
  await site.page.type('#option-radius', '0.');
  await choose('#missing', 'skip');
  expect(await value('#option-radius')).toBe('0.');
});

test('keys replace a suggestion that arrives in the box that has the focus', async () => {
  await choose('#method', 'forel');
  await enter('#option-radius', '');
  await choose('#shape', 'blobs');
  await site.page.keyboard.type('0.3');
  expect(await value('#option-radius')).toBe('0.3');
});

test('text that is half typed stays with its own source when a link is followed', async () => {
  await follow('?shape=rings&rows=150&method=treeCut');
  await site.page.$eval('#option-k', (box) => box.select());
  await site.page.type('#option-k', '9');
  await follow('?shape=blobs&rows=150&method=kmeans');
  expect([await value('#option-k'), site.page.url()]).toEqual(['5', expect.stringContaining('blobs')]);
  await choose('#shape', 'rings');
  expect(await value('#option-k')).toBe('9');
});

test('a run that a bad file stopped can be run again', async () => {
  await startLongRun();
  await openFile('nothing.csv', '');
  await site.page.click('#again');
  await site.page.waitForSelector('#progress[value]', { visible: true });
  expect(await values('#shape', '#option-restarts')).toEqual(['spirals', '100000000']);
});

test('weights that a link names and the table lacks can be taken away', async () => {
  await follow('?shape=moons&rows=150&method=kmeans&weights=mass');
  expect([await text('#error'), await value('#weights')]).toEqual([
    expect.stringContaining('no column "mass"'),
    'mass',
  ]);
});

test('a unit may be in capitals, and one that does not apply is explained', async () => {
  await choose('#method', 'dbscan');
  await enter('#option-radius', '10 KM');
  expect(await text('#error')).toContain(
    '“Radius” must be a number of at least 0, in the units of the columns',
  );
  await choose('#shape', 'places');
  await enter('#option-radius', '10 KM');
  expect([await text('#error'), await text('#code')]).toEqual([
    '',
    expect.stringContaining('--radius 10000 '),
  ]);
});

test('a height between places is in metres or has a unit, and is shown in kilometres', async () => {
  await follow('?shape=places&rows=150&method=linkage');
  for (const linkage of ['ward', 'average']) {
    await choose('#option-method', linkage);
    await enter('#option-height', '500 km');
    const cut = [await sizes(), await text('#dendrogram-note')];
    expect(cut[1]).toMatch(/cut at height 500 km of [\d,.]+ km/);
    expect(cut[0].length).toBeGreaterThan(2);
    await enter('#option-height', '500000');
    expect(await text('#code')).toContain('--height 500000m ');
    expect([await sizes(), await text('#dendrogram-note')]).toEqual(cut);
  }
});

test('the picture of a map that is forming has that map’s legend', async () => {
  await pressWhen('.forming', '#save-picture');
  await site.page.evaluate(() => {
    window.written = [];
    CanvasRenderingContext2D.prototype.fillText = (words) => window.written.push(words);
    document.querySelector('h1').onclick = () => {
      location.hash = 'explore?shape=embeddings&rows=150&method=kmeans';
    };
  });
  expect((await site.download('h1')).name).toBe('embeddings-clusters.png');
  await settled();
  const written = await site.page.evaluate(() => window.written);
  expect(written.filter((words) => /cluster/i.test(words))).toEqual([
    'Embeddings · k-means · 5 clusters',
    ...(await sizes()).map((size, label) => `Cluster ${label}: ${size}`),
  ]);
  await reload();
});

test('a square table of distances is read as the command reads it', async () => {
  const places = [0, 1, 3, 20, 22, 23, 50, 51, 53, 54];
  const names = places.map((place) => `p${place}`);
  await openFile(
    'square.csv',
    csv(`,${names}`, 10, (i) => [names[i], ...places.map((place) => Math.abs(place - places[i]))]),
  );
  expect(await text('#error')).toMatch(
    /table of distances, and “k-means” needs points; these take it: .*“DBSCAN”/,
  );
  await choose('#method', 'thresholdClasses');
  expect(Number(await value('#option-threshold'))).toSatisfy((length) => length > 0 && length <= 54);
  await choose('#method', 'linkage');
  expect(await text('#error')).toContain('with a table of distances choose another');
  await choose('#option-method', 'single');
  await enter('#option-height', '2.5');
  expect([await sizes(), await text('#notes')]).toEqual([
    [3, 3, 4],
    'Read a table of the distances between 10 rows.',
  ]);
  const [, ...args] = (await text('#code')).replace(/ --out .*/, ' --backend cpu').split(' ');
  const { stdout } = spawnSync(process.execPath, [CLI, ...args], { cwd: site.folder, encoding: 'utf8' });
  expect((await site.download('#save-rows')).bytes.toString()).toBe(stdout);
  await site.page.select('#language', 'script');
  expect(await text('#code')).toContain('linkage({ condensed, size }');
  const { size, condensed } = JSON.parse((await site.download('#save-input')).bytes.toString());
  expect([size, condensed.slice(0, 9)]).toEqual([10, places.slice(1)]);
  await site.page.select('#language', 'command');
});

test('every one of more than 24 clusters can be described', async () => {
  await choose('#method', 'treeCut');
  await openFile(
    'many.csv',
    csv('x', 90, (i) => [100 * (i % 30) + i / 100]),
  );
  await enter('#option-k', '30');
  expect([(await sizes()).length, await text('#sizes .hint')]).toEqual([
    24,
    'and 6 smaller clusters Show more',
  ]);
  await site.page.click('#more-sizes');
  await expect.poll(sizes, PATIENCE).toEqual(Array(30).fill(3));
  expect(await text('#sizes li:last-child small')).toMatch(/high x/);
  expect(await text('#profiles tbody tr:last-child')).toMatch(/^Cluster 292,90/);
  expect(await text(':focus')).toMatch(/^Cluster 24/);
});
