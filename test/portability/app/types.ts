import { createContext, ForelError, treeCut } from 'forel';
import { kmeans } from 'forel/forel.min.js';
import { spanningTree } from 'forel/reference';
import { prepare } from 'forel/table';

const context = await createContext({ backend: 'cpu' });
export const labels: Int32Array = (await treeCut([[0], [1]], { k: 2, context })).labels;
export const lengths: ArrayLike<number> = spanningTree([[0], [1]]).lengths;
export const rows: Int32Array = (await prepare([{ a: 1 }], { missing: 'skip' })).rows;
export const sizes: ArrayLike<number> = (await kmeans([[0], [1]], { k: 2 })).sizes;
export const isOurs = (error: unknown): boolean => error instanceof ForelError && error.code === 'too-large';

// @ts-expect-error: a misspelt option
await treeCut([[0]], { k: 1, metrik: 'cosine' });
// @ts-expect-error: not a device, with or without WebGPU's types
await createContext({ device: 'mine' });
