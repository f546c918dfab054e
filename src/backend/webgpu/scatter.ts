import kernel from '../../../shaders/scatter.wgsl';
import type { Session } from './session.ts';

/** The most pairs in one dispatch, within every device's limit on workgroups. */
const MOST_PAIRS = 2 ** 21;

/** Writes to `values` from pairs of an index and its value. */
export function scatter(session: Session, values: GPUBuffer, all: Int32Array): void {
  for (let at = 0; at < all.length; at += 2 * MOST_PAIRS) {
    const some = all.subarray(at, at + 2 * MOST_PAIRS);
    const pairs = session.put('corrections', some);
    const threads = some.length / 2;
    session.record({ kernel, params: { size: threads }, buffers: { pairs, values }, threads, turns: 0 });
    session.free(pairs);
  }
}
