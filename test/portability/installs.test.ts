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
import { createServer, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchChrome } from '../../src/cli/chrome/launch.ts';
import { getBrowser } from '../../tools/get-browser.ts';
import { commit, install, pack, ROOT, run } from './install.ts';

const BOTH = 'webgpu 0,0,1,1; cpu 0,0,1,1; threads agree';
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
let browser = null;

beforeAll(async () => {
  await Promise.all([
    pack(scratch).then((tarball) => install(app, tarball, 'typescript@5.9', '@webgpu/types@0.1')),
    commit(scratch).then((url) => install(APPS.git, url)),
  ]);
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

async function outcomeAt(server, path = '') {
  onTestFinished(() => server.close());
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0] + path);
  const outcome = await page.evaluate('globalThis.outcome');
  await page.close();
  return outcome;
}

/** Static files, with no headers but the usual. */
function serve(root, outDir) {
  return preview({ configFile: false, root, appType: 'mpa', build: { outDir }, preview: LOOPBACK });
}

function build(root) {
  return run(root, process.execPath, join(ROOT, 'node_modules/vite/bin/vite.js'), 'build');
}

describe.each(Object.entries(APPS))('installed from %s', (_, app) => {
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
    ['5, which lacks WebGPU', app, [], []],
    ['5 with @webgpu/types', app, ['webgpu-types.ts'], ['@webgpu/types']],
    ['7', ROOT, ['webgpu-types.ts'], []],
  ])('in TypeScript %s', async (_, home, files, types) => {
    const compilerOptions = { moduleResolution, module, types, ...STRICT };
    const project = { compilerOptions, files: ['types.ts', 'kmeans/main.ts', ...files] };
    writeFileSync(join(app, 'tsconfig.check.json'), JSON.stringify(project));
    const tsc = join(home, 'node_modules/typescript/bin/tsc');
    expect(await run(app, process.execPath, tsc, '--project', 'tsconfig.check.json')).toBe('');
  });
});
