import type { Call } from '../../backend/call.ts';
import { identity, where } from '../../base/arrays.ts';
import { kernelSums, sumTo } from '../../exact/pairs/length-sums.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import type { Space } from '../../space/space.ts';

/** Under this many coordinate pairs, the host is done before a backend has started. */
const FEW_PAIRS = 2 ** 15;

/** The rows whose sum the kernels cannot rule out of the `count` least. */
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

/** The `count` of `members`, which rise, with the least summed length to them all: least first, then lowest. */
export async function centralRows(
  source: Space,
  members: Int32Array,
  count: number,
  call: Call,
): Promise<Int32Array> {
  let open = identity(members.length);
  let first = open;
  if (members.length ** 2 * source.rows.width > FEW_PAIRS) {
    // In a quantizer of its own, a tight cluster far from the others keeps its digits.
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
