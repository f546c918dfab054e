import { boxesHelp } from '../../exact/filter/arrange.ts';
import type { Space } from '../../space/space.ts';

/** About how many coordinate pairs a density method's kernels compare. */
export function densityCost({ vectors: { size, width } }: Space, minPoints: number): number {
  const pruned = (200 + 10 * minPoints) * 2 ** width;
  return size * width * (boxesHelp(size, width) ? Math.min(pruned, 2 * size) : 2 * size);
}
