import type { Backend, Work } from '../backend.ts';
import { ForelError } from '../errors.ts';
import type { Adapter, AdapterSource, Device } from '../types.ts';
import { assigner } from './assigner.ts';
import { Hardware } from './hardware.ts';
import { reducer } from './reducer.ts';
import { search } from './search.ts';
import { Session } from './session.ts';
import { spheres } from './spheres.ts';
import { squaredChords } from './squared-chords.ts';

/** A connected device. */
export interface Gpu {
  readonly adapter: Adapter;
  readonly lost: boolean;
  open(): Backend;
  destroy(): void;
}

interface Source {
  device?: Device;
  gpu?: AdapterSource;
  requireHardware?: boolean;
}

function describe(info: GPUAdapterInfo | undefined, requireHardware?: boolean): Adapter {
  const parts = [info?.vendor, info?.architecture, info?.device, info?.description].filter(Boolean);
  const name = parts.join(' ') || 'unnamed adapter';
  const software =
    !!info?.isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|software|basic render/i.test(name);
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
    const described = describe(adapter.info, requireHardware);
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
    ? [source.device, describe(source.device.adapterInfo, source.requireHardware)]
    : await request(source);
  const hardware = new Hardware(device, adapter.software);
  return {
    adapter,
    get lost() {
      return hardware.lost;
    },
    open() {
      const session = new Session(hardware, work);
      return {
        name: 'webgpu',
        squaredChords: (a, b) => squaredChords(session, a, b),
        search: (targets) => search(session, targets),
        assigner: (points, mostCenters, terms) => assigner(session, points, mostCenters, terms),
        reducer: (points, near, law) => reducer(session, points, near, law),
        spheres: (field) => spheres(session, field),
        close: () => session.close(),
      };
    },
    destroy() {
      if (!source.device) device.destroy();
    },
  };
}
