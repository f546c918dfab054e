import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import puppeteer, { type Browser, type LaunchOptions } from 'puppeteer-core';
import { ForelError } from '../../base/errors.ts';
import { monitorStart } from './start-monitor.ts';

const OFFLINE = [
  '--disable-component-update',
  '--disable-quic',
  '--no-proxy-server',
  // The only page is on loopback, so no name needs looking up.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** Even headless Chrome loads the address bar's pop-ups for each window, which doubles the CPU time of a start. */
const NO_POPUPS = '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup';

/**
 * Flags that headless Chrome needs to reach a GPU on Linux. Without a Vulkan driver they leave it with no adapter at
 * all, or send its GPU process into a busy loop, even with `--enable-unsafe-swiftshader`.
 */
const VULKAN = ['--use-angle=vulkan', '--enable-features=Vulkan', '--disable-vulkan-surface'];
/**
 * This flag turns WebGPU on where Chrome does not offer it yet, but also turns off Chrome's blocklist of bad drivers.
 */
const UNSAFE = '--enable-unsafe-webgpu';
/** All possible render nodes, since a container may be given any one of the host's. */
const RENDER_NODES = Array.from({ length: 64 }, (_, i) => `/dev/dri/renderD${128 + i}`);
const LINUX_GPU_DEVICES = [...RENDER_NODES, '/dev/nvidiactl', '/dev/dxg'];
const ADAPTER_WAIT_MS = 8000;
const STARTING_MS = 60_000;
const CLOSING_MS = 3000;

/**
 * Puppeteer's connection options. There is no timeout, as a call may run for hours, and no network monitoring, which
 * would copy every transfer through the protocol.
 */
export const CONNECTION = { protocolTimeout: 0, networkEnabled: false } as const;

async function launch(
  executablePath: string,
  options: LaunchOptions,
  flags: string[],
  kill?: AbortSignal,
): Promise<Browser> {
  // Chrome refuses to start its sandbox as root. Everyone else keeps it.
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  // Chrome on Windows ignores a page's `powerPreference`, and would give a laptop's weaker GPU.
  const fastest = process.platform === 'win32' ? ['--force_high_performance_gpu'] : [];
  const args = [...OFFLINE, NO_POPUPS, ...flags, ...fastest, ...sandbox, ...(options.args ?? [])];
  // Puppeteer's `timeout` does not cover the first exchange on a pipe, and `CONNECTION` lifts the limit that would.
  const { timeout = STARTING_MS } = options;
  const late = new AbortController();
  const timer = timeout > 0 ? setTimeout(() => late.abort(), timeout) : undefined;
  const monitor = monitorStart(executablePath);
  try {
    return await puppeteer.launch({
      ...CONNECTION,
      ...options,
      executablePath,
      headless: true,
      args,
      signal: AbortSignal.any([late.signal, options.signal ?? [], kill ?? []].flat()),
      timeout,
    });
  } catch (cause) {
    const [firstLine] = (cause as Error).message.split('\n');
    const reason = await monitor.explain(
      late.signal.aborted ? `no answer in ${timeout / 1000} s` : firstLine,
    );
    throw new ForelError('unavailable', `${executablePath} did not start: ${reason}`, { cause });
  } finally {
    clearTimeout(timer);
    monitor.stop();
  }
}

/** Closes a browser, even one that is still starting. If that takes long, `killer` aborts its launch's `signal`. */
export async function closeChrome(starting: Promise<Browser>, killer: AbortController): Promise<void> {
  const timer = setTimeout(() => killer.abort(), CLOSING_MS);
  try {
    await (await starting.catch(() => undefined))?.close();
  } finally {
    clearTimeout(timer);
  }
}

async function hasAdapter(browser: Browser, hardware: boolean): Promise<boolean> {
  const page = await browser.newPage();
  // WebGPU needs a secure page, which about:blank is not.
  await page.goto('chrome://version');
  const found = await page.evaluate(async (hardware) => {
    const adapter = await navigator.gpu.requestAdapter();
    return adapter !== null && !(hardware && /swiftshader/i.test(adapter.info.architecture));
  }, hardware);
  await page.close();
  return found;
}

/**
 * The sets of flags to try, in order. A `cautious` start uses `UNSAFE` only on Linux, and only if Chrome finds no GPU
 * without it.
 */
export function gpuFlags(platform: string, hasGpu: boolean, cautious: boolean): string[][] {
  if (platform !== 'linux') return [cautious ? [] : [UNSAFE]];
  return [...(hasGpu && cautious ? [VULKAN] : []), ...(hasGpu ? [[UNSAFE, ...VULKAN]] : []), [UNSAFE]];
}

/** Starts headless Chrome with WebGPU on. `options.args` follow the usual flags, and so override them. */
export async function launchChrome(
  executablePath: string,
  options: LaunchOptions = {},
  cautious = false,
): Promise<Browser> {
  const tries = gpuFlags(
    process.platform,
    LINUX_GPU_DEVICES.some((device) => existsSync(device)),
    cautious,
  );
  for (const flags of tries.slice(0, -1)) {
    const killer = new AbortController();
    const starting = launch(executablePath, options, flags, killer.signal);
    const browser = await starting;
    const probe = hasAdapter(browser, !flags.includes(UNSAFE)).catch(() => false);
    if (await Promise.race([probe, delay(ADAPTER_WAIT_MS, false, { ref: false })])) return browser;
    await closeChrome(starting, killer);
  }
  return launch(executablePath, options, tries[tries.length - 1]);
}
