import { ForelError } from '../../base/errors.ts';

/** A shader and its layout, read from the source at build time. */
export interface Kernel {
  label: string;
  code: string;
  workgroup: [width: number, height: number];
  /** The uniform struct at binding 0. */
  params: [name: string, offset: number, type: string][];
  buffers: [name: string, binding: number, type: 'storage' | 'read-only-storage'][];
}

/** Writes the kernel's uniform struct, from values by name. */
export function encodeParams(kernel: Kernel, values: Record<string, number>, view: DataView): void {
  for (const [name, offset, type] of kernel.params) {
    if (values[name] === undefined) throw new ForelError('internal', `${kernel.label} lacks ${name}`);
    if (type === 'f32') view.setFloat32(offset, values[name], true);
    else view.setUint32(offset, values[name], true);
  }
}
