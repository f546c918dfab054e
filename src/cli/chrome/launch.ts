import puppeteer, { type Browser, type LaunchOptions } from 'puppeteer-core';
import { ForelError } from '../../errors.ts';

const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--no-proxy-server',
  // The only page is on loopback, so no name needs looking up.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** Headless Chrome reaches a Linux GPU only through Vulkan. The last flag keeps SwiftShader where there is none. */
const LINUX_GPU = [
  '--use-angle=vulkan',
  '--enable-features=Vulkan',
  '--disable-vulkan-surface',
  '--enable-unsafe-swiftshader',
];

function flags(): string[] {
  return [
    '--enable-unsafe-webgpu',
    ...OFFLINE,
    ...(process.platform === 'linux' ? LINUX_GPU : []),
    // Chrome refuses to start its sandbox as root. Everyone else keeps it.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
}

/** A call may run for hours, and watching the network would copy every transfer through the protocol. */
export const CONNECTION = { protocolTimeout: 0, networkEnabled: false } as const;

/** Starts headless Chrome with WebGPU on. `options.args` follow the usual flags, and so override them. */
export async function launchChrome(executablePath: string, options: LaunchOptions = {}): Promise<Browser> {
  try {
    const args = [...flags(), ...(options.args ?? [])];
    return await puppeteer.launch({ ...CONNECTION, ...options, executablePath, headless: true, args });
  } catch (cause) {
    const reason = (cause as Error).message.trim();
    throw new ForelError('unavailable', `${executablePath} did not start: ${reason}`, { cause });
  }
}
