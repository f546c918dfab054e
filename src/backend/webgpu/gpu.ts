import { ForelError } from '../../base/errors.ts';
import type { Adapter, AdapterSource, Device } from '../../base/types.ts';
import type { Speed, Work } from '../contract.ts';
import { Hardware } from './hardware.ts';
import { Session } from './session.ts';
import { measureSpeed } from './tuning.ts';

/** A connected device. */
export interface Gpu {
  readonly adapter: Adapter;
  readonly lost: boolean;
  /** The device's speed, measured on first use. */
  speed(): Promise<Speed>;
  open(): Session;
  destroy(): void;
}

interface Source {
  device?: Device;
  gpu?: AdapterSource;
  requireHardware?: boolean;
}

/** The fields that describe an adapter. Before Chrome 136, `isFallbackAdapter` was here and not in `info`. */
interface Described {
  info?: GPUAdapterInfo;
  isFallbackAdapter?: boolean;
}

function describe({ info, isFallbackAdapter }: Described, requireHardware?: boolean): Adapter {
  const parts = [info?.vendor, info?.architecture, info?.device, info?.description].filter(Boolean);
  const name = parts.join(' ') || 'unnamed adapter';
  const software =
    !!(info?.isFallbackAdapter || isFallbackAdapter) ||
    /swiftshader|llvmpipe|lavapipe|software|basic render/i.test(name);
  if (software && requireHardware) {
    throw new ForelError('unavailable', `hardware was required, but the adapter is software: ${name}`);
  }
  return { name, software };
}

async function request({
  gpu = globalThis.navigator?.gpu,
  requireHardware,
}: Source): Promise<[GPUDevice, Adapter]> {
  if (!gpu) {
    throw new ForelError('unavailable', 'WebGPU is not available here; pass `gpu`, or use the backend "cpu"');
  }
  try {
    const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
    if (!adapter) throw new ForelError('unavailable', 'WebGPU found no adapter');
    const described = describe(adapter, requireHardware);
    const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
    const requiredLimits = { maxBufferSize, maxStorageBufferBindingSize };
    return [await adapter.requestDevice({ label: 'forel', requiredLimits }), described];
  } catch (cause) {
    if (cause instanceof ForelError) throw cause;
    throw new ForelError('unavailable', `WebGPU gave no device: ${cause}`, { cause });
  }
}

export async function connect(source: Source, work: Work): Promise<Gpu> {
  const [device, adapter] = source.device
    ? [source.device, describe({ info: source.device.adapterInfo }, source.requireHardware)]
    : await request(source);
  const hardware = new Hardware(device, adapter.software);
  let speed: Promise<Speed> | undefined;
  return {
    adapter,
    get lost() {
      return hardware.lost;
    },
    speed() {
      speed ??= measureSpeed(hardware).catch((error: unknown) => {
        speed = undefined;
        throw error;
      });
      return speed;
    },
    open: () => new Session(hardware, work),
    destroy() {
      if (!source.device) device.destroy();
    },
  };
}
