import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser } from 'puppeteer-core';
import type { Speed } from '../../backend/contract.ts';
import { ForelError } from '../../base/errors.ts';
import type { Adapter } from '../../base/types.ts';
import { ask } from '../chrome/exchange.ts';
import { closeChrome, launchChrome } from '../chrome/launch.ts';
import { servePage } from '../chrome/server.ts';
import { holdSignals, interrupted, until } from '../process/interruption.ts';
import { hasProgressBar } from '../process/progress.ts';
import type { Job, PageRequest, Result } from './job.ts';
import type { Probe } from './probe.ts';

/** A WebGPU device in headless Chrome. */
export interface Gpu {
  adapter: Adapter;
  /** The browser's name and version. */
  version: string;
  /** Aborts when the browser or its page is gone. */
  lost: AbortSignal;
  /** The GPU's speed, measured on first use. */
  speed(): Promise<Speed>;
  run(job: Job, onProgress?: (fraction: number) => void): Promise<Result>;
  probe(job: Job, tiled?: boolean): Promise<Probe>;
  /** Removes the browser and its profile. Call it once. */
  close(): Promise<void>;
}

export interface GpuSettings {
  chrome: string;
  chromeArgs: string[];
  requireHardware: boolean;
  /** Whether to keep Chrome's blocklist of bad drivers in force wherever possible. */
  cautious: boolean;
  /** The number of threads for the stages that run on the CPU. */
  threads?: number;
}

const OPENING_MS = 60_000;

async function connect(
  browser: Browser,
  pageUrl: string,
  open: Pick<GpuSettings, 'requireHardware' | 'threads'>,
  loss: AbortController,
): Promise<Omit<Gpu, 'close'>> {
  const page = await browser.newPage();
  page.once('error', (cause) =>
    loss.abort(new ForelError('device-lost', "Chrome's page crashed", { cause })),
  );
  let listener: ((fraction: number) => void) | undefined;
  if (hasProgressBar()) await page.exposeFunction('showProgress', (fraction: number) => listener?.(fraction));
  await page.goto(pageUrl);

  async function request(message: PageRequest): Promise<unknown> {
    const url = `${pageUrl}mail/${randomUUID()}`;
    const script = `import('${pageUrl}page.js').then((page) => page.serve('${url}'))`;
    // The page's own errors arrive through the mailbox, so an error here means that the browser failed.
    const wake = () => page.evaluate(script).catch((cause) => Promise.reject(quitError(cause)));
    // A call into a crashed page would never return.
    return until(loss.signal, ask(url, message, wake));
  }

  return {
    adapter: (await request({ open })) as Adapter,
    version: await browser.version(),
    lost: loss.signal,
    probe: (probe, tiled) => request({ probe, tiled }) as Promise<Probe>,
    speed: () => request({ time: true }) as Promise<Speed>,
    run(job, onProgress) {
      listener = onProgress;
      return request({ job }) as Promise<Result>;
    },
  };
}

function quitError(cause?: unknown): ForelError {
  return new ForelError('device-lost', 'Chrome quit or stopped answering', { cause });
}

/**
 * Starts Chrome and opens its GPU. Until `close` is called, a fatal signal only aborts `interrupted`, so that the
 * caller can clean up.
 */
export async function openGpu({
  chrome,
  chromeArgs,
  requireHardware,
  cautious,
  threads,
}: GpuSettings): Promise<Gpu> {
  // The build puts this module in one folder with the page's scripts.
  const server = await servePage(import.meta.dirname);
  const release = holdSignals();
  const killer = new AbortController();
  const loss = new AbortController();
  let profile: string | undefined;
  let starting: Promise<Browser> | undefined;

  async function close(): Promise<void> {
    server.close();
    try {
      if (starting) await closeChrome(starting, killer);
      if (profile) await rm(profile, { recursive: true, force: true, maxRetries: 5 });
    } finally {
      release();
    }
  }

  let stalled: NodeJS.Timeout | undefined;
  try {
    // Make our own profile folder. After a failed start Puppeteer removes its own in the background, which a fatal
    // signal would cut short.
    profile = await mkdtemp(join(tmpdir(), 'forel-chrome-'));
    starting = launchChrome(
      chrome,
      {
        userDataDir: profile,
        args: chromeArgs,
        // A pipe opens no debugging port, and Chrome quits when it breaks, even if this process is killed.
        pipe: true,
        signal: killer.signal,
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
      },
      cautious,
    );
    const browser = await until(interrupted, starting);
    browser.once('disconnected', () => loss.abort(quitError()));
    stalled = setTimeout(() => loss.abort(quitError()), OPENING_MS);
    const connecting = connect(browser, server.url, { requireHardware, threads }, loss);
    return { ...(await until(interrupted, until(loss.signal, connecting))), close };
  } catch (error) {
    await close();
    throw error;
  } finally {
    clearTimeout(stalled);
  }
}
