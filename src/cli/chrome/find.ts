import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { invalid, show } from '../../base/errors.ts';

const COMMANDS = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'chrome'];

function usualPlaces(): string[] {
  if (process.platform === 'win32') {
    const roots = ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA'].flatMap(
      (name) => process.env[name] ?? [],
    );
    return ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'].flatMap((app) =>
      roots.map((root) => join(root, app)),
    );
  }
  if (process.platform === 'darwin') {
    return ['Google Chrome', 'Chromium', 'Microsoft Edge'].flatMap((app) =>
      ['/', homedir()].map((root) => join(root, 'Applications', `${app}.app`, 'Contents/MacOS', app)),
    );
  }
  return ['/opt/google/chrome/chrome', '/usr/bin/chromium', '/snap/bin/chromium', '/usr/bin/microsoft-edge'];
}

/** Where Puppeteer keeps the browsers that it downloads. */
export function browserCache(): string {
  return process.env.PUPPETEER_CACHE_DIR || join(homedir(), '.cache', 'puppeteer');
}

/** The paths of the Chromes that Puppeteer has downloaded, newest first. */
export async function downloadedChromes(): Promise<string[]> {
  // Loaded on demand, since that takes longer than a small job.
  const { Browser, detectBrowserPlatform, getInstalledBrowsers } = await import('@puppeteer/browsers');
  const installed = await getInstalledBrowsers({ cacheDir: browserCache() });
  return installed
    .filter(({ browser, platform }) => browser === Browser.CHROME && platform === detectBrowserPlatform())
    .sort((a, b) => b.buildId.localeCompare(a.buildId, 'en', { numeric: true }))
    .map(({ executablePath }) => executablePath);
}

async function firstProgram(candidates: string[]): Promise<string | undefined> {
  for (const candidate of candidates) {
    const path = await which(candidate, { nothrow: true });
    if (path) return path;
  }
  return undefined;
}

/** The path of a Chrome to run, if there is one. A browser that the user named must exist. */
export async function findChrome(chosen?: string): Promise<string | undefined> {
  const named = chosen ?? (process.env.CHROME_PATH || undefined);
  if (named === undefined) {
    return (await firstProgram([...COMMANDS, ...usualPlaces()])) ?? firstProgram(await downloadedChromes());
  }
  const path = await firstProgram([named]);
  if (path) return path;
  throw invalid(`${chosen === undefined ? 'CHROME_PATH' : '--chrome'} names no program: ${show(named)}`);
}
