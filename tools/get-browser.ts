/** Gets the tests a browser on a machine that has none. */
import { execFileSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { Browser, canDownload, install, uninstall } from '@puppeteer/browsers';
import { PUPPETEER_REVISIONS } from 'puppeteer-core/internal/revisions.js';
import which from 'which';
import { browserCache, findChrome } from '../src/cli/chrome/find.ts';
import { launchChrome } from '../src/cli/chrome/launch.ts';

/** A closed network may drop a request without refusing it. */
const REACH_MS = 15_000;

const INSTALLS: Record<string, string[][]> = {
  'apt-get': [['update'], ['install', '-y', '--no-install-recommends', 'chromium']],
  dnf: [['install', '-y', 'chromium']],
  apk: [['add', 'chromium', 'chromium-swiftshader']],
  pacman: [['-S', '--noconfirm', 'chromium']],
};

/** Puts the Chrome that Puppeteer was made for into its cache. */
export async function downloadChrome(): Promise<string> {
  const build = {
    browser: Browser.CHROME,
    buildId: PUPPETEER_REVISIONS.chrome,
    cacheDir: browserCache(),
    baseUrl:
      process.env.PUPPETEER_CHROME_DOWNLOAD_BASE_URL || process.env.PUPPETEER_DOWNLOAD_BASE_URL || undefined,
  };
  const reachable = await Promise.race([canDownload(build), delay(REACH_MS, false, { ref: false })]);
  if (!reachable) throw new Error('the download is out of reach');
  try {
    const { executablePath } = await install(build);
    await (await launchChrome(executablePath)).close();
    return executablePath;
  } catch (error) {
    // It may be half unpacked, or lack system libraries. Left in the cache, it would be found next time.
    await uninstall(build);
    throw error;
  }
}

function installPackage(): void {
  const manager = Object.keys(INSTALLS).find((name) => which.sync(name, { nothrow: true }));
  if (!manager) return;
  for (const args of INSTALLS[manager]) {
    const command = [...(process.getuid?.() === 0 ? [] : ['sudo']), manager, ...args];
    console.log(command.join(' '));
    execFileSync(command[0], command.slice(1), { stdio: 'inherit' });
  }
}

/** The installed Chrome; else Puppeteer's download; else the system's Chromium package. */
export async function getBrowser(): Promise<string> {
  const present = await findChrome();
  if (present) return present;
  console.log(`The tests need a browser. Downloading Chrome into ${browserCache()}.`);
  try {
    return await downloadChrome();
  } catch (error) {
    console.log(`That failed (${(error as Error).message}). Installing the system's Chromium.`);
  }
  installPackage();
  const installed = await findChrome();
  if (!installed) throw new Error('Install Chrome or Chromium, or set CHROME_PATH, and run the tests again.');
  return installed;
}
