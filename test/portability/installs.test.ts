import { createHash } from 'node:crypto';
import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parquetReadObjects } from 'hyparquet';
import { createServer, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchChrome } from '../../src/cli/chrome/launch.ts';
import { getBrowser } from '../../tools/get-browser.ts';
import { commit, install, npmInstall, pack, ROOT, run } from './install.ts';
import { BINARY_FILES, POINTS, TEXT_FILES } from './tables.ts';

const BOTH = 'webgpu 0,0,1,1; cpu 0,0,1,1; threads agree';
const TABLES = { ...TEXT_FILES, ...BINARY_FILES };
const LOOPBACK = { host: '127.0.0.1', port: 0 };
/** Every package's declarations are checked; only TypeScript's own are not. */
const STRICT = {
  strict: true,
  skipLibCheck: false,
  skipDefaultLibCheck: true,
  target: 'es2022',
  lib: ['es2022', 'dom'],
  noEmit: true,
};

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'forel-installs-')));
const APPS = { 'npm pack': join(scratch, 'packed'), git: join(scratch, 'cloned') };
const app = APPS['npm pack'];
/** TypeScript 5 and WebGPU's types are installed above the apps, so that each app holds only this package. */
const TOOLS = scratch;
let browser = null;

beforeAll(async () => {
  writeFileSync(join(TOOLS, 'package.json'), '{}');
  await Promise.all([
    pack(scratch).then((tarball) => install(app, tarball)),
    commit(scratch).then((url) => install(APPS.git, url)),
    npmInstall(TOOLS, 'typescript@5.9', '@webgpu/types@0.1'),
  ]);
  for (const [name, bytes] of Object.entries(TABLES)) writeFileSync(join(scratch, name), bytes);
  browser = await launchChrome(await getBrowser());
});

afterAll(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true, force: true });
});

function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => [name, readFileSync(join(folder, name))]);
}

async function open(server, path = '') {
  const page = await browser.newPage();
  onTestFinished(() => page.close().then(() => server.close()));
  await page.goto(server.resolvedUrls.local[0] + path);
  return page;
}

async function outcomeAt(server, path) {
  return (await open(server, path)).evaluate('globalThis.outcome');
}

/** Static files, with no headers but the usual. */
function serve(root, outDir) {
  return preview({ configFile: false, root, appType: 'mpa', build: { outDir }, preview: LOOPBACK });
}

function build(root) {
  return run(root, process.execPath, join(ROOT, 'node_modules/vite/bin/vite.js'), 'build');
}

describe.each(Object.entries(APPS))('installed from %s', (_, app) => {
  test('it is one package, of under 12 MB', async ({ annotate }) => {
    const { packages } = JSON.parse(readFileSync(join(app, 'package-lock.json'), 'utf8'));
    expect(Object.keys(packages)).toEqual(['', 'node_modules/forel']);
    const size = filesIn(join(app, 'node_modules/forel')).reduce((sum, [, bytes]) => sum + bytes.length, 0);
    await annotate(`${size} bytes`);
    expect(size).toBeLessThan(12e6);
  });

  test('the command runs on WebGPU', async () => {
    const args = ['tree-cut', 'node_modules/forel/samples/rings.csv', '-k', '3', '--json'];
    const result = JSON.parse(await run(app, 'node_modules/.bin/forel', ...args, '--backend', 'webgpu'));
    expect(result.backend).toBe('webgpu');
    expect(new Set(result.labels)).toEqual(new Set([0, 1, 2]));
  });

  test('Node imports it', async () => {
    expect(await run(app, process.execPath, 'node.js')).toBe(
      'cpu 0,0,1,1; reference 0,0,1,1\nthreads agree\n',
    );
  });
});

test('both installs hold the same bytes, so the tests below speak for both', () => {
  const [packed, cloned] = Object.values(APPS).map((app) =>
    filesIn(join(app, 'node_modules/forel'))
      .map(([name, bytes]) => `${name} ${createHash('sha256').update(bytes).digest('hex')}`)
      .sort(),
  );
  expect(cloned).toEqual(packed);
});

test.each([
  ['library', ['papaparse', 'hyparquet', 'iconv-lite']],
  ['command', ['papaparse', 'commander', 'puppeteer-core', 'world-atlas']],
])('the licences of what the %s bundles are shipped', (part, names) => {
  const text = readFileSync(join(app, `node_modules/forel/dist/licenses/${part}.md`), 'utf8');
  for (const name of names) expect(text).toContain(`## ${name} - `);
  // Puppeteer's packages name the Apache licence but hold no copy, so the file must have one from another package.
  expect(text).toContain('TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION');
});

test('doctor finds that WebGPU works', async () => {
  expect(await run(app, 'node_modules/.bin/forel', 'doctor')).toMatch(/^WebGPU +works/m);
});

test.each(Object.keys(TEXT_FILES))('the command reads %s', async (name) => {
  const args = ['kmeans', join(scratch, name), '-k', '2', '--backend', 'cpu', '--json'];
  expect(JSON.parse(await run(app, 'node_modules/.bin/forel', ...args)).labels).toEqual([0, 0, 1, 1]);
});

test.each(Object.keys(BINARY_FILES))('the command reads %s, and writes it as Parquet', async (name) => {
  const [file, out] = [join(scratch, name), join(scratch, `${name}.out.parquet`)];
  await run(app, 'node_modules/.bin/forel', 'kmeans', file, '-k', '2', '--backend', 'cpu', '--out', out);
  const rows = await parquetReadObjects({ file: new Uint8Array(readFileSync(out)).buffer });
  expect(rows.map(({ cluster }) => Number(cluster))).toEqual([0, 0, 1, 1]);
});

test('forel/table reads every format in Node, and names a foreign one', async () => {
  writeFileSync(join(scratch, 'image.gif'), 'GIF89a\0\0\0\0');
  const files = [...Object.keys(TABLES), 'image.gif'].map((name) => join(scratch, name));
  const lines = (await run(app, process.execPath, 'node-table.js', ...files)).trim().split('\n');
  expect(lines).toEqual([...Object.keys(TABLES).map(() => POINTS), expect.stringContaining('a gif file')]);
});

test('forel/table reads every format in a Vite app, and fetches a binary reader only for its own files', async () => {
  const root = join(app, 'table');
  await build(root);
  const page = await open(await serve(root, 'dist'));
  const read = (bytes) => page.evaluate(`read(Uint8Array.of(${[...bytes]}))`);
  const countScripts = () =>
    page.evaluate(
      `performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.js')).length`,
    );
  for (const bytes of Object.values(TEXT_FILES)) expect(await read(bytes)).toBe(POINTS);
  for (const [name, bytes] of Object.entries(BINARY_FILES)) {
    const before = await countScripts();
    expect(await read(bytes), name).toBe(POINTS);
    expect(await countScripts(), name).toBeGreaterThan(before);
  }
});

test('a plain module script runs', async () => {
  expect(await outcomeAt(await serve(scratch, app), 'plain.html')).toBe(BOTH);
});

test('a Vite app and its worker run when built', async () => {
  await build(app);
  expect(await outcomeAt(await serve(app, 'dist'))).toEqual([BOTH, BOTH]);
});

test('a Vite app and its worker run in development', async () => {
  const server = await createServer({ configFile: false, root: app, logLevel: 'warn', server: LOOPBACK });
  expect(await outcomeAt(await server.listen())).toEqual([BOTH, BOTH]);
});

test('an app that imports only kmeans ships under 45 kB, with no Puppeteer or parser', async ({
  annotate,
}) => {
  const root = join(app, 'kmeans');
  await build(root);
  expect(await outcomeAt(await serve(root, 'dist'))).toBe('0.5,8.5');
  const files = filesIn(join(root, 'dist')).map(([, bytes]) => bytes);
  const size = files.reduce((total, bytes) => total + gzipSync(bytes).length, 0);
  await annotate(`${size} bytes gzipped, in ${files.length} files`);
  expect(size).toBeLessThan(45_000);
  const text = files.join();
  expect(text).toContain('@compute');
  // Words that survive minifying in Puppeteer, the CSV, JSON and NumPy readers, and the shader parser.
  expect(text).not.toMatch(/puppeteer|delimiter|InvalidSymbol|fortran_order|texture_2d/i);
});

describe.each([
  ['bundler', 'esnext'],
  ['nodenext', 'nodenext'],
])('with %s resolution, the types are strictly sound', (moduleResolution, module) => {
  test.each([
    ['5, which lacks WebGPU', TOOLS, [], []],
    ['5 with @webgpu/types', TOOLS, ['webgpu-types.ts'], ['@webgpu/types']],
    ['7', ROOT, ['webgpu-types.ts'], []],
  ])('in TypeScript %s', async (_, home, files, types) => {
    const compilerOptions = { moduleResolution, module, types, ...STRICT };
    const project = { compilerOptions, files: ['types.ts', 'kmeans/main.ts', ...files] };
    writeFileSync(join(app, 'tsconfig.check.json'), JSON.stringify(project));
    const tsc = join(home, 'node_modules/typescript/bin/tsc');
    expect(await run(app, process.execPath, tsc, '--project', 'tsconfig.check.json')).toBe('');
  });
});
