import { execFile } from 'node:child_process';
import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { beforeAll, expect, test } from 'vitest';
import { workbook } from '../../bench/workbook.ts';
import { OFFERED } from '../../demo/explore/job/offered.ts';
import { generate, SHAPES } from '../../demo/shapes.ts';
import { loadModel, predict } from '../../src/index.ts';
import { CLI, useExplore } from '../support/explore.ts';

const { site, settled, text, choose, enter, reload, showMoreOptions, openFile } = useExplore({
  onePage: true,
});

/** Names that a shell or an option parser would take for something else. */
const FILE = "-it's $(false) `false`.csv";
const HEADER = `"-a, ""b""",$HOME's\t!,mass`;
const XY = generate(SHAPES.blobs, 60);
/** The second column is wide enough to be standardised. */
const ROWS = Array.from({ length: 60 }, (_, row) => [
  XY[2 * row],
  1000 * XY[2 * row + 1],
  1 + (row % 7) ** 2,
]);
const CONTENTS = `${HEADER}\n${ROWS.join('\n')}\n`;

beforeAll(async () => {
  await mkdir(join(site.folder, 'node_modules'));
  await symlink(join(CLI, '../..'), join(site.folder, 'node_modules/forel'), 'junction');
});

async function output(program: string, ...args: string[]): Promise<string> {
  const env = { ...process.env, NODE: process.execPath, CLI };
  return (await promisify(execFile)(program, args, { cwd: site.folder, env })).stdout;
}

async function runCommand(command: string): Promise<string> {
  await output('bash', '-c', `forel() { "$NODE" "$CLI" "$@" --backend cpu; }; ${command}`);
  const ending = command.includes('--thresholds') ? '-classes.json' : '-clustered.csv';
  const stem = command.includes('spirals.csv') ? 'spirals' : FILE.slice(0, -'.csv'.length);
  return readFile(join(site.folder, stem + ending), 'utf8');
}

async function saveInput(): Promise<void> {
  const { name, bytes } = await site.download('#save-input');
  await writeFile(join(site.folder, name), bytes);
}

async function labelledFile(): Promise<{ file: string; labels: number[] }> {
  const file = (await site.download('#save-rows')).bytes.toString();
  const lines = file.trim().split('\n').slice(1);
  return { file, labels: lines.map((line) => Number(line.split(',').at(-1))) };
}

/** Runs both kinds of code, and compares what they give with the page's own download. */
async function expectRepeated(what: string): Promise<void> {
  expect(await text('#error'), what).toBe('');
  const { file, labels } = await labelledFile();
  await site.page.select('#language', 'script');
  await saveInput();
  const script = await text('#code');
  await site.page.select('#language', 'command');
  const [printed, written] = await Promise.all([
    output(process.execPath, '--input-type=module', '-e', script),
    runCommand(await text('#code')),
  ]);
  if (what === 'thresholdClasses') {
    const classes = [...new Set(labels)].map((label) =>
      labels.flatMap((own, row) => (own === label ? row : [])),
    );
    expect([printed.trim(), JSON.parse(written).levels]).toEqual([
      classes.map((rows) => rows.map((row) => row + 1)).join('\n'),
      [classes],
    ]);
  } else
    expect([printed.trim(), written], what).toEqual([
      labels.map((label, row) => [row + 1, label]).join('\n'),
      file,
    ]);
}

async function openBlobs(): Promise<void> {
  await openFile(FILE, CONTENTS);
  await site.page.click('#columns label:last-child');
  await settled();
}

test.each([0, 1, 2])(
  'the code repeats every method with the values that it opens with, part %d',
  async (part) => {
    await openBlobs();
    for (const { name } of OFFERED.filter((_, at) => at % 3 === part)) {
      await choose('#method', name);
      await expectRepeated(name);
    }
  },
);

test('the code repeats a shape, a chosen k, a metric, weights and other options', async () => {
  await saveInput();
  await showMoreOptions();
  await choose('#option-criterion', 'longest');
  await enter('#option-searchBudget', 'Infinity');
  await expectRepeated('a shape');

  await openBlobs();
  await choose('#method', 'linkage');
  await choose('#option-method', 'average');
  await site.page.click('#auto-k');
  await choose('#option-metric', 'cosine');
  await expectRepeated('a chosen k');

  await choose('#method', 'kmeans');
  await choose('#format-delimiter', 'Comma');
  await choose('#format-header', 'Names');
  await choose('#weights', 'mass');
  await enter('#option-seed', '-7');
  expect(await text('#code')).toMatch(/--seed=-7 .*--weights mass/);
  await expectRepeated('weights');
});

test('Copy puts the code on the clipboard', async () => {
  await site.page
    .browserContext()
    .overridePermissions(site.url, ['clipboard-read', 'clipboard-sanitized-write']);
  await site.page.click('#copy-code');
  await site.page.waitForSelector('#copied::-p-text(Copied)');
  expect(await site.page.evaluate(() => navigator.clipboard.readText())).toBe(
    'forel tree-cut spirals.csv -k 3 --out spirals-clustered.csv',
  );
});

test('a download says when its worker did not load, and works at the next try', async () => {
  await reload();
  await site.page.evaluate(() => {
    const Real = Worker;
    window.Worker = class extends Real {
      constructor() {
        super('data:text/javascript,');
        window.Worker = Real;
        setTimeout(() => this.dispatchEvent(new Event('error')));
      }
    };
  });
  await site.page.click('#save-rows');
  await site.page.waitForSelector('#error::-p-text(has stopped)');
  expect((await labelledFile()).labels).toHaveLength(600);
});

test('the model gives the labels back, from rows in the units of the file', async () => {
  await openBlobs();
  for (const method of ['treeCut', 'kmeans', 'thresholdClasses']) {
    await choose('#method', method);
    const model = loadModel((await site.download('#save-model')).bytes.toString());
    const points = ROWS.map((row) => row.slice(0, 2));
    expect(model.columns).toEqual(['-a, "b"', "$HOME's\t!"]);
    expect(Array.from((await predict(model, points)).labels), method).toEqual((await labelledFile()).labels);
  }
});

test('the picture is a PNG of the plot, at twice its size', async () => {
  const { name, bytes } = await site.download('#save-picture');
  expect([name, bytes.toString('latin1', 1, 4)]).toEqual(['spirals-clusters.png', 'PNG']);
  expect(bytes.readUInt32BE(16)).toBe(await site.page.$eval('#plot', (canvas) => 2 * canvas.clientWidth));
  const counts = await site.page.evaluate(async (file) => {
    const image = await createImageBitmap(
      new Blob([Uint8Array.from(atob(file), (byte) => byte.charCodeAt(0))]),
    );
    const pen = new OffscreenCanvas(image.width, image.height).getContext(
      '2d',
    ) as OffscreenCanvasRenderingContext2D;
    pen.drawImage(image, 0, 0);
    const pixels = new DataView(pen.getImageData(0, 0, image.width, image.height).data.buffer);
    return [0, 1, 2].map((label) => {
      const colour = Number.parseInt(
        getComputedStyle(document.body).getPropertyValue(`--cluster-${label}`).slice(1),
        16,
      );
      let count = 0;
      for (let at = 0; at < pixels.byteLength; at += 4) if (pixels.getUint32(at) >>> 8 === colour) count++;
      return count;
    });
  }, bytes.toString('base64'));
  // Far more than the legend's marks.
  expect(Math.min(...counts)).toBeGreaterThan(1000);
});

const TOWNS = Array.from({ length: 30 }, (_, i) => [8 + (i % 3) + (i % 7) / 500, 52 + (i % 5) / 500]);
const columnData = ['lon', 'lat'].map((name, c) => ({ name, data: TOWNS.map((row) => row[c]) }));

test.each([
  ['towns.xlsx', workbook({ A: [['lon', 'lat'], ...TOWNS] })],
  ['towns.parquet', new Uint8Array(parquetWriteBuffer({ columnData }))],
])('%s opens as places, and comes back as CSV', async (name, bytes) => {
  await openFile(name, bytes);
  expect(await text('#notes')).toContain('along the globe');
  expect(await text('#code')).toContain('--metric haversine --out towns-clustered.csv');
  expect((await labelledFile()).labels).toEqual(TOWNS.map((_, i) => i % 3));
});
