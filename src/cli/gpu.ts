import { randomUUID } from 'node:crypto';
import type { Browser } from 'puppeteer-core';
import { ForelError } from '../errors.ts';
import type { Adapter } from '../types.ts';
import { ask } from './chrome/exchange.ts';
import { launchChrome } from './chrome/launch.ts';
import { servePage } from './chrome/server.ts';
import type { Job, Result } from './job.ts';
import type { Request } from './page.ts';

export interface Gpu {
  adapter: Adapter;
  run(job: Job): Promise<Result>;
}

export interface GpuSettings {
  chrome: string;
  chromeArgs: string[];
  requireHardware: boolean;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Holds back a fatal signal: `caught` resolves on one, and `release` lets it end the process. */
function holdSignals(): { caught: Promise<void>; release(): void } {
  let held: NodeJS.Signals | undefined;
  let hold: (signal: NodeJS.Signals) => void;
  const caught = new Promise<void>((resolve) => {
    hold = (signal) => {
      held = signal;
      resolve();
    };
    for (const signal of SIGNALS) process.on(signal, hold);
  });
  function release(): void {
    for (const signal of SIGNALS) process.off(signal, hold);
    if (held) process.kill(process.pid, held);
  }
  return { caught, release };
}

async function openGpu(browser: Browser, pageUrl: string, requireHardware: boolean): Promise<Gpu> {
  const page = await browser.newPage();
  await page.goto(pageUrl);
  // A call into a crashed page would never return.
  const crashed = new Promise<never>((_, reject) => {
    page.once('error', (cause) => reject(new ForelError('device-lost', "Chrome's page crashed", { cause })));
  });
  function request(message: Request): Promise<unknown> {
    const url = `${pageUrl}mail/${randomUUID()}`;
    const script = `import('${pageUrl}page.js').then((page) => page.serve('${url}'))`;
    return Promise.race([crashed, ask(url, message, () => page.evaluate(script))]);
  }
  const adapter = (await request({ open: { requireHardware } })) as Adapter;
  return { adapter, run: (job) => request({ job }) as Promise<Result> };
}

/** Lends `use` a WebGPU device in headless Chrome. However that ends, the browser and its profile go. */
export async function withGpu<T>(settings: GpuSettings, use: (gpu: Gpu) => Promise<T>): Promise<T> {
  // The build puts this module in one folder with the page's scripts.
  const server = await servePage(import.meta.dirname);
  const signals = holdSignals();
  let browser: Browser | undefined;
  try {
    browser = await launchChrome(settings.chrome, {
      args: settings.chromeArgs,
      // A pipe opens no debugging port, and Chrome quits when it breaks, even if this process is killed.
      pipe: true,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    const interrupted = signals.caught.then(() => Promise.reject(new Error('interrupted')));
    return await Promise.race([
      interrupted,
      openGpu(browser, server.url, settings.requireHardware).then(use),
    ]);
  } finally {
    server.close();
    await browser?.close();
    signals.release();
  }
}
