import { expect } from 'vitest';
import { expectClose, onCpu } from './backends.ts';
import { onGpu } from './browser.ts';
import { createRandom, gaussian, table } from './data.ts';

/** Every row is nearest to the middle, so one cluster swallows the rest one at a time. */
export function radial(rows) {
  const random = createRandom(5);
  return table(rows, 40, (i) => gaussian(random) * 1.002 ** i);
}

export const heights = (merges) => Array.from(merges).filter((_, at) => at % 4 === 2);
const shape = (merges) => Array.from(merges).filter((_, at) => at % 4 !== 2);

export function expectMerges(actual, expected, { method, metric }) {
  // Ward's is defined on unit vectors, whose last place is all that points millimetres apart differ by.
  const lastPlace = method === 'ward' && metric === 'haversine' ? 1e-15 : 0;
  expect(shape(actual.merges)).toEqual(shape(expected.merges));
  expect([...actual.order]).toEqual([...expected.order]);
  expectClose(
    heights(actual.merges),
    heights(expected.merges),
    /average|power/.test(method) ? 1e-5 : 1e-9,
    lastPlace,
  );
}

/** The CPU's dendrogram, once WebGPU is seen to give the same. */
export async function onEach(input, options) {
  const [gpu, cpu] = await Promise.all([onGpu('linkage', input, options), onCpu('linkage', input, options)]);
  expectMerges(gpu, cpu, options);
  return cpu;
}
