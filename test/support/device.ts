/** A software adapter takes longer to compile a kernel than to run most tests, so those of a page share a device. */
import { type Context, createContext } from '../../src/index.ts';

/** A device with default limits, on which a kernel is compiled once, however many contexts use it. */
async function newDevice(): Promise<GPUDevice> {
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw new Error('WebGPU found no adapter');
  const device = await adapter.requestDevice();
  // Chrome reuses an equal pipeline only while the first is alive, so all are kept.
  const kept: GPUComputePipeline[] = [];
  device.createComputePipeline = (descriptor) => {
    kept.push(Object.getPrototypeOf(device).createComputePipeline.call(device, descriptor));
    return kept[kept.length - 1];
  };
  return device;
}

let shared: Promise<GPUDevice> | undefined;

/** For every test that does not destroy its device, and leaves it as it was. */
export function sharedDevice(): Promise<GPUDevice> {
  shared ??= newDevice();
  return shared;
}

export async function contextOn(backend: 'cpu' | 'webgpu'): Promise<Context> {
  return createContext(backend === 'cpu' ? { backend } : { device: await sharedDevice() });
}
