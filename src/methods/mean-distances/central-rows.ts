import type { Call } from '../../backend/call.ts';
import { identity, where } from '../../base/arrays.ts';
import { kernelSums, sumTo } from '../../exact/pairs/length-sums.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import type { Space } from '../../space/space.ts';

/** Up to this many coordinate pairs, the host finishes sooner than a backend could start. */
const MAX_HOST_PAIRS = 2 ** 15;

/** The rows that may be among the `count` with the least summed length, given the error of the kernels' sums. */
async function contenders(cluster: Space, count: number, call: Call): Promise<Int32Array> {
  const sums = kernelSums(cluster, call);
  let rows = identity(cluster.size);
  await sums.forEach([rows], call, (_, rough) => {
    const limit = rough.slice().sort()[count - 1] * (1 + 3 * sums.error);
    rows = where(cluster.size, (row) => rough[row] <= limit);
  });
  sums.release();
  return rows;
}

/**
 * The `count` members with the least summed length to all members, by rising sum and then row. `members` must be
 * sorted.
 */
export async function centralRows(
  source: Space,
  members: Int32Array,
  count: number,
  call: Call,
): Promise<Int32Array> {
  let open = identity(members.length);
  let first = open;
  if (members.length ** 2 * source.rows.width > MAX_HOST_PAIRS) {
    // The cluster gets a quantizer of its own, so that a tight cluster far from the others keeps its precision in
    // float32.
    const cluster = await source.gather(members, call);
    first = (await findDuplicates(cluster.rows, call)).first;
    if (count < members.length) open = await contenders(cluster, count, call);
  }
  const sums = new Float64Array(members.length).fill(-1);
  for (const i of open) {
    if (sums[first[i]] < 0) sums[first[i]] = sumTo(source, members[i], members);
    sums[i] = sums[first[i]];
    if (call.due) await call.step();
  }
  open.sort((a, b) => sums[a] - sums[b] || a - b);
  return open.slice(0, count).map((i) => members[i]);
}
