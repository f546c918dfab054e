import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { namingControls } from '../../demo/explore/worker/wording.ts';
import { SHAPES } from '../../demo/shapes.ts';
import { CLI, useExplore } from '../support/explore.ts';

const MARKUP = '<img src=x onerror=console.error(1)>';
/** With k=2 the best cut takes off the first point, and F = (4 + 2) / 2 - 3 = 0. */
const LINE = 'position\n0\n3\n7\n9\n';
const PATIENCE = { timeout: 60_000 };

describe('with WebGPU', () => {
  const {
    site,
    settled,
    text,
    fact,
    sizes,
    picture,
    isPainted,
    choose,
    enter,
    reload,
    showMoreOptions,
    openFile,
  } = useExplore({
    onePage: true,
  });

  test('opens with a sample clustered and drawn, and names the adapter', async () => {
    expect(await sizes()).toEqual([200, 200, 200]);
    const painted = await Promise.all(['--cluster-0', '--cluster-2', '--ink', '--cluster-3'].map(isPainted));
    expect(painted).toEqual([true, true, true, false]);
    await choose('#backend', 'webgpu');
    const { vendor, isFallbackAdapter } = await site.page.evaluate(async () => {
      const { info } = (await navigator.gpu.requestAdapter({
        powerPreference: 'high-performance',
      })) as GPUAdapter;
      return { vendor: info.vendor, isFallbackAdapter: info.isFallbackAdapter };
    });
    const backend = await fact('Backend');
    expect(backend).toMatch(isFallbackAdapter ? /^WebGPU, software adapter/ : /^WebGPU/);
    expect(backend.toLowerCase()).toContain(vendor);
  });

  test('recovers every shape, and draws the same picture from the CPU', async () => {
    const fromGpu = new Map<string, string>();
    await choose('#backend', 'webgpu');
    for (const [name, { groups }] of Object.entries(SHAPES)) {
      await choose('#shape', name);
      expect(await sizes(), name).toEqual(Array(groups).fill(600 / groups));
      fromGpu.set(name, await picture());
    }
    await choose('#backend', 'cpu');
    for (const [name, drawn] of fromGpu) {
      await choose('#shape', name);
      expect(await fact('Backend')).toBe('CPU');
      expect((await picture()) === drawn, name).toBe(true);
    }
  });

  test('recuts the same tree as the slider moves', async () => {
    await reload();
    expect(await fact('Time')).not.toContain('reused');
    await site.page.focus('[type=range]');
    await site.page.keyboard.press('ArrowRight');
    await settled();
    expect(await sizes()).toHaveLength(4);
    expect(await fact('Time')).toContain('reused');
    expect(await isPainted('--cluster-3')).toBe(true);
  });

  test('chooses k while auto is ticked, until k is set again', async () => {
    await openFile('pairs.csv', 'x\n0\n1\n20\n21\n40\n41\n60\n61\n');
    await site.page.click('#auto-k');
    await settled();
    expect([await sizes(), await fact('k')]).toEqual([[2, 2, 2, 2], '4']);
    await choose('#method', 'linkage');
    expect([await fact('k'), await site.page.$eval('input#option-k', (box) => box.value)]).toEqual([
      '4',
      '4',
    ]);
    await enter('#option-k', '2');
    expect(await sizes()).toEqual([4, 4]);
  });

  test('starts a radius from the data in hand, and draws the centres', async () => {
    const radius = async (): Promise<number> =>
      Number(await site.page.$eval('input#option-radius', (box) => box.value));
    await choose('#method', 'forel');
    await choose('#shape', 'blobs');
    expect(await sizes()).toHaveLength(SHAPES.blobs.groups);
    expect(await isPainted('--ink')).toBe(true);
    expect(await radius()).toBeLessThan(2);
    await openFile('metres.csv', 'x\n0\n3000\n70000\n73000\n');
    expect([await radius(), await sizes()]).toEqual([3000, [2, 2]]);
    await enter('#option-radius', '1e5');
    expect(await sizes()).toEqual([4]);
  });

  test('recuts the same dendrogram by k or by height, and makes a new one for another linkage', async () => {
    await openFile('line.csv', LINE);
    await choose('#method', 'linkage');
    await enter('#option-k', '2');
    expect([await sizes(), await fact('Time')]).toEqual([[2, 2], expect.stringContaining('reused')]);
    expect(await text('#dendrogram-note')).toMatch(/^Dendrogram, cut at height 6.0962 of 9.1924/);
    const strokes = await site.page.$$eval('#branches path', (paths) =>
      paths.map(({ style }) => style.stroke),
    );
    expect(new Set(strokes)).toEqual(new Set(['var(--edge)', 'var(--cluster-0)', 'var(--cluster-1)']));
    await choose('#option-method', 'power');
    expect(await text('#error')).toBe('');
    await choose('#option-method', 'single');
    expect(await fact('Time')).not.toContain('reused');
    await enter('#option-height', '2');
    expect(await sizes()).toEqual([1, 1, 2]);
    await enter('#option-k', '1');
    expect(await sizes()).toEqual([4]);
  });

  test("shows one threshold's classes as clusters, and noise in its own colour", async () => {
    await choose('#method', 'thresholdClasses');
    expect(await sizes()).toEqual([200, 200, 200]);
    await choose('#method', 'dbscan');
    await openFile('stray.csv', 'x\n0\n1\n2\n3\n4\n50\n');
    await enter('#option-radius', '4');
    expect(await text('#sizes')).toMatch(/^Cluster 05.*Noise1$/);
    expect(await isPainted('--noise')).toBe(true);
  });

  test('shows only the last of several quick changes', async () => {
    await site.page.select('#rows', '100000');
    await site.page.select('#shape', 'rings');
    await site.page.select('#rows', '150');
    await choose('#shape', 'moons');
    expect(await text('#source')).toBe('Moons · 150 points in 2 dimensions');
    expect(await sizes()).toHaveLength(2);
    expect(await text('#error')).toBe('');
  });

  test('clusters a file, and passes on the options', async () => {
    await openFile('line.csv', LINE);
    await enter('#option-k', '2');
    expect(await sizes()).toEqual([1, 3]);
    expect(await fact('F')).toMatch(/^0, proved best/);
    await choose('#option-criterion', 'longest');
    expect(await sizes()).toEqual([2, 2]);
    await enter('#option-k', '5');
    expect(await text('#error')).toMatch(/k must be .*not 5/);
    expect(await sizes()).toEqual([2, 2]);
  });

  test('frames the bulk of the points, and zooms out to a far one on request', async () => {
    expect(await (await site.page.$('#show-far'))?.isVisible()).toBe(false);
    await openFile(
      'far.csv',
      `x\n${Array.from({ length: 99 }, (_, row) => Math.sqrt(row)).join('\n')}\n1e4\n`,
    );
    await enter('#option-k', '2');
    await showMoreOptions();
    await enter('#option-minClusterSize', '1');
    expect(await sizes()).toEqual([99, 1]);
    const close = await picture();
    await site.page.click('#show-far');
    await expect.poll(async () => (await picture()) === close, PATIENCE).toBe(false);
  });

  test('keeps the result and its tree after a bad file', async () => {
    await openFile('ragged.csv', 'x,y\n1.5,2\n3\n');
    const command = spawnSync(process.execPath, [CLI, 'tree-cut', 'ragged.csv', '-k', '3'], {
      cwd: site.folder,
      encoding: 'utf8',
    });
    const [message] = (await text('#error')).split('\n');
    expect(message).toContain('ragged.csv: line 3 has 1 cell');
    expect(namingControls(command.stderr.trim())).toBe(`error: ${message}`);
    expect(await sizes()).toEqual([200, 200, 200]);
    expect(await isPainted('--cluster-2')).toBe(true);
    await enter('#option-k', '2');
    expect(await text('#error')).toBe('');
    expect(await text('#source')).toContain('Spirals');
    expect(await fact('Time')).toContain('reused');
    await choose('#rows', '150');
    expect(await sizes()).toHaveLength(2);
  });

  test('takes a dropped file, and shows markup in it as text', async () => {
    await site.page.evaluate(
      (name, contents) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([contents], name));
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
      },
      MARKUP,
      `${MARKUP},text ${MARKUP}\n${[0, 4, 7, 9].map((x) => `${x},${MARKUP}\n`).join('')}`,
    );
    await site.page.waitForSelector('#source::-p-text(onerror)');
    await site.page.focus('#plot');
    await site.page.keyboard.press('Enter');
    await site.page.waitForSelector('#tip', { visible: true });
    for (const place of ['#source', '#columns', '#profiles', '#sizes', '#code', '#tip dd:last-child'])
      expect(await text(place), place).toContain(MARKUP);
    expect(await site.page.$('main img')).toBeNull();
  });

  test('clusters the ticked columns, and profiles them in the units of the file', async () => {
    await openFile('two.csv', 'a,b,name\n1,1000,p\n3,9000,q\n21,1200,r\n23,9200,s\n');
    await enter('#option-k', '2');
    expect([await text('#columns'), await text('#notes')]).toEqual([
      expect.stringMatching(/^ascaledbscalednameleft out/),
      expect.stringContaining('Standardised'),
    ]);
    await site.page.click('#columns input');
    await settled();
    await choose('#scale', 'standard');
    expect(await text('#profiles tbody')).toBe('Cluster 01,100 ± 100Cluster 19,100 ± 100');
    await site.page.click('#no-columns');
    await settled();
    expect(await text('#error')).toContain('tick at least one column');
    await site.page.click('#columns input');
    await settled();
    expect(await text('#profiles tbody')).toBe('Cluster 02.0 ± 1.0Cluster 122.0 ± 1.0');
  });

  test('lets a bad column be unticked, and a doubtful first line be named', async () => {
    await openFile('typo.csv', 'a,b\n0,1.5\n5,2.5\n9,x\n');
    expect(await text('#error')).toContain('typo.csv: line 4, column "b"');
    await site.page.click('#columns label:last-child');
    await settled();
    expect(await text('#source')).toBe('typo.csv · 3 points in 1 dimension');
    await openFile('years.csv', '2019,2020\n1,2\n3,4\n8,9\n');
    expect(await text('#error')).toContain('either column names or data');
    await choose('#format-header', 'Names');
    expect([await text('#error'), await text('#columns')]).toEqual(['', '2019as it is2020as it is']);
  });

  test('keeps the format of a refused file until it is read, and drops it with the file', async () => {
    const notes = 'a,b,c\n1,2\n';
    await enter('#option-k', '2');
    await openFile('years.csv', `${notes}2019,2020\n1,2\n3,4\n8,9\n`);
    await site.page.click('#reading summary');
    await enter('#format-skip', '-2');
    expect(await text('#error')).toContain('the lines to skip must be a whole number of at least 0, not -2');
    await enter('#format-skip', '2');
    expect(await text('#error')).toContain('either column names or data');
    await choose('#format-header', 'Names');
    expect([await text('#error'), await text('#columns')]).toEqual(['', '2019as it is2020as it is']);

    await openFile('empty.csv', '');
    await choose('#format-delimiter', 'Tab');
    await enter('#option-k', '3');
    expect([await text('#error'), await sizes()]).toEqual(['', [1, 1, 1]]);
    expect(await text('#code')).toContain('years.csv -k 3 --header --skip 2 --out');
  });

  test('ticks a JSON vector as one column, and writes the labels back as JSON', async () => {
    await openFile('notes.jsonl', '{"v":[0,1],"t":"a"}\n{"v":[9,8],"t":"b"}\n{"v":[4,4],"t":"c"}\n');
    expect([await text('#columns'), await text('#source')]).toEqual([
      expect.stringMatching(/^v\[\]as it istleft out/),
      'notes.jsonl · 3 points in 2 dimensions',
    ]);
    const { name, bytes } = await site.download('#save-rows');
    const rows = bytes
      .toString()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect([name, rows[1]]).toEqual(['notes-clustered.jsonl', { v: [9, 8], t: 'b', cluster: 1 }]);
  });

  test('offers no vector as the weights, and takes the weights back as a feature when ticked', async () => {
    await choose('#method', 'kmeans');
    await openFile('mass.jsonl', '{"v":[0,1],"m":2}\n{"v":[9,8],"m":1}\n{"v":[4,4],"m":7}\n');
    expect(await text('#weights')).toBe('Nonem');
    await choose('#weights', 'm');
    expect(await text('#source')).toContain('2 dimensions');
    await site.page.click('#columns label:last-child');
    await settled();
    expect(await text('#source')).toContain('3 dimensions');
    expect(await text('#weights :checked')).toBe('None');
  });

  test('shows the row under the pointer, wherever the plot has been moved', async () => {
    await openFile('gap.csv', 'x,y,town\n0,0,A\n,1,B\n5,5,C\n10,10,D\n');
    const { x, y, width, height } = await site.page.$eval('#plot', (canvas) =>
      canvas.getBoundingClientRect().toJSON(),
    );
    const [across, down] = [x + width / 2, y + height / 2];
    await site.page.mouse.move(across, down);
    await site.page.waitForSelector('#tip', { visible: true });
    expect(await text('#tip')).toBe('Cluster 1 · line 4x5y5townC');
    await site.page.mouse.down();
    await site.page.mouse.move(across + 60, down);
    await site.page.mouse.up();
    await site.page.waitForSelector('#tip', { hidden: true });
    await site.page.mouse.move(across + 62, down);
    await site.page.waitForSelector('#tip', { visible: true });
    expect(await text('#tip')).toContain('townC');
  });

  test('zooms a crowd by wheel and keyboard, keeps the zoom through a recut, and picks out a cluster', async () => {
    await choose('#rows', '5000');
    const fitted = await picture();
    const isFitted = async (): Promise<boolean> => (await picture()) === fitted;
    await site.page.hover('#plot');
    await site.page.mouse.wheel({ deltaY: -300 });
    await expect.poll(isFitted, PATIENCE).toBe(false);
    await enter('#option-k', '4');
    await enter('#option-k', '3');
    expect(await isFitted()).toBe(false);
    await site.page.focus('#plot');
    await site.page.keyboard.press('0');
    await expect.poll(isFitted, PATIENCE).toBe(true);
    await site.page.click('#sizes button');
    expect(await Promise.all(['--cluster-0', '--cluster-1'].map(isPainted))).toEqual([true, false]);
  });

  test('moves between the views by keyboard and by history, and keeps its result', async () => {
    await reload();
    const visible = (): Promise<string[]> =>
      site.page.$$eval('[role=tabpanel]', (panels) =>
        panels.filter((panel) => panel.checkVisibility()).map(({ id }) => id),
      );
    const before = await picture();
    await site.page.keyboard.press('Tab');
    await site.page.keyboard.press('ArrowLeft');
    await expect.poll(visible, PATIENCE).toEqual(['panel-race']);
    expect([site.page.url(), await text(':focus[aria-selected=true]')]).toEqual([`${site.url}#race`, 'Race']);
    await site.page.goBack();
    await expect.poll(visible, PATIENCE).toEqual(['panel-explore']);
    await expect.poll(async () => (await picture()) === before, PATIENCE).toBe(true);
  });

  test('puts the number of points beside a shape, and leaves it out for a file', async () => {
    const box = async (selector: string) => (await site.page.$(selector))?.boundingBox();
    const [shape, rows] = [await box('#shape'), await box('#rows')];
    expect(rows?.y).toBe(shape?.y);
    await openFile('line.csv', LINE);
    expect(await box('#rows')).toBeNull();
    expect((await box('#shape'))?.width).toBeGreaterThan(2 * Number(shape?.width));
  });

  test('fits a phone, and repaints for the dark', async () => {
    await site.page.setViewport({ width: 340, height: 700 });
    expect(await site.page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(340);
    for (const value of ['light', 'dark']) {
      await site.page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
      await expect.poll(() => isPainted('--ink'), PATIENCE).toBe(true);
    }
  });
});

describe.each([true, false])('a whole visit, WebGPU %s', (webgpu) => {
  const { site, settled, text, fact, sizes, choose, enter, openFile } = useExplore({ webgpu });

  test('cancels a run, then opens a file, recuts it and downloads it', async () => {
    expect(await sizes()).toEqual([200, 200, 200]);
    expect(/^CPU, as WebGPU is unavailable/.test(await fact('Backend'))).toBe(!webgpu);
    await choose('#backend', 'webgpu');
    await choose('#method', 'kmeans');
    const before = await sizes();
    const [worker] = site.page.workers();
    await site.page.click('#options summary');
    await site.page.type('#option-restarts', '100000000\n');
    await site.page.waitForSelector('#progress[value]', { visible: true });
    await site.page.click('#cancel');
    await settled();
    await expect.poll(() => site.page.workers().includes(worker), PATIENCE).toBe(false);
    await site.page.keyboard.press('Tab');
    expect([await sizes(), await text(':focus')]).toEqual([before, 'Run again']);
    const kept = await site.download('#save-rows');
    expect([kept.name, kept.bytes.toString().trim().split('\n').length]).toEqual([
      'spirals-clustered.csv',
      601,
    ]);

    await choose('#method', 'treeCut');
    expect(await (await site.page.$('#stopped'))?.isVisible()).toBe(false);
    await openFile('line.csv', 'code,x\r\n007,0\r\n"=1,2",3\r\nгод,NA\r\n0E8,7\r\n<b>,9\r\n');
    await enter('#option-k', '2');
    expect(await fact('Time')).toContain('reused');
    expect(await fact('Backend')).toMatch(webgpu ? /^WebGPU/ : /^CPU, as WebGPU is unavailable/);
    const { name, bytes } = await site.download('#save-rows');
    expect([name, bytes.toString()]).toEqual([
      'line-clustered.csv',
      'code,x,cluster\r\n007,0,0\r\n"=1,2",3,1\r\nгод,NA,\r\n0E8,7,1\r\n<b>,9,1\r\n',
    ]);
  });
});
