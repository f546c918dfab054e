/** A shader and its layout, read from the source at build time. */
export interface Kernel {
  label: string;
  code: string;
  /** Size of the uniform struct at binding 0. */
  paramBytes: number;
  params: [name: string, offset: number, type: string][];
  buffers: [name: string, binding: number, type: 'storage' | 'read-only-storage'][];
}
