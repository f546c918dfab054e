import { execSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Browser, computeExecutablePath } from '@puppeteer/browsers';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { downloadedChromes, findChrome } from '../../src/cli/chrome/find.ts';
import { gpuFlags, launchChrome } from '../../src/cli/chrome/launch.ts';
import { downloadChrome } from '../../tools/get-browser.ts';
import { workspace } from '../support/command.ts';

const { at, script, write } = workspace();

afterEach(() => void vi.unstubAllEnvs());

test('a browser that starts but never answers on its pipe is given up on', async () => {
  const silent = script('silent', 'exec sleep 300');
  await expect(launchChrome(silent, { pipe: true, timeout: 200 })).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringMatching(/did not start: no answer/),
  });
});

test.each([
  [script('lacking', 'echo libnss3.so is missing >&2; exit 127'), /status 127\nlibnss3.so is missing/],
  [write('alien', '#!/absent/loader\n', 0o755), /the system cannot run it/],
])('a browser that fails to start says why: case %#', async (chrome, message) => {
  await expect(launchChrome(chrome, { pipe: true })).rejects.toThrow(message);
});

test.each([
  ['win32', false, true, [false]],
  ['darwin', false, true, [false]],
  ['win32', false, false, [true]],
  ['linux', true, true, [false, true, true]],
  ['linux', true, false, [true, true]],
  ['linux', false, true, [true]],
])(
  'on %s, with a GPU %s and cautious %s, the list of bad drivers is off in tries %j',
  (platform, hasGpu, cautious, off) => {
    expect(
      gpuFlags(platform, hasGpu, cautious).map((flags) => flags.includes('--enable-unsafe-webgpu')),
    ).toEqual(off);
  },
);

test('a timeout of 0 is none, as in Puppeteer', async () => {
  const slow = script('slow', 'sleep 0.1; exit 3');
  await expect(launchChrome(slow, { pipe: true, timeout: 0 })).rejects.toThrow('status 3');
});

test('a browser on the PATH is found without reading the cache', async () => {
  write('damaged/chrome', 'a file, where Puppeteer has a folder');
  const installed = script('bin/google-chrome', '');
  vi.stubEnv('CHROME_PATH', '');
  vi.stubEnv('PATH', at('bin'));
  vi.stubEnv('PUPPETEER_CACHE_DIR', at('damaged'));
  expect(await findChrome()).toBe(installed);
});

/** Serves, as Puppeteer's mirror, an archive whose Chrome is this script. The cache starts empty. */
async function mirror(name: string, body: string): Promise<void> {
  script(`${name}/${computeExecutablePath({ browser: Browser.CHROME, buildId: '1', cacheDir: null })}`, body);
  const archive = execSync('git init -q && git add -f . && git archive --format=zip $(git write-tree)', {
    cwd: at(name),
    env: { PATH: process.env.PATH },
  });
  const server = createServer((_, response) => response.end(archive));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  vi.stubEnv(
    'PUPPETEER_CHROME_DOWNLOAD_BASE_URL',
    `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  );
  vi.stubEnv('PUPPETEER_CACHE_DIR', at(`${name}-cache`));
  vi.stubEnv('no_proxy', '127.0.0.1');
}

test('a downloaded Chrome is kept where the command looks', async () => {
  await mirror('sound', `exec "${await findChrome()}" "$@"`);
  const chrome = await downloadChrome();
  expect(chrome).toContain(at('sound-cache'));
  expect(await downloadedChromes()).toEqual([chrome]);
});

test('a downloaded Chrome that does not start is removed', async () => {
  await mirror('unsound', 'exit 127');
  await expect(downloadChrome()).rejects.toThrow('status 127');
  expect(await downloadedChromes()).toEqual([]);
});
