import { createContext } from 'forel';

declare const device: GPUDevice;
await createContext({ device });
await createContext({ gpu: navigator.gpu });
// @ts-expect-error: where WebGPU has types, they are used
await createContext({ device: navigator.gpu });
