import type { Progress } from '../../base/progress.ts';
import { Shortlist } from '../../base/shortlist.ts';
import type { Candidates } from './candidates.ts';
import type { Forest } from './forest.ts';
import type { PairMeans } from './pair-means.ts';
import { firstWithin, limitAbove, type RowSource } from './rows.ts';

const BATCH_ROWS = 64;

/** Lists each open cluster's nearest clusters, by computing its whole matrix row and then discarding the row. */
export async function listByRows(
  forest: Forest,
  means: PairMeans,
  source: RowSource,
  candidates: Candidates,
  progress: Progress,
): Promise<void> {
  const roots = forest.roots();
  const columnOf = new Int32Array(forest.size);
  for (let c = 0; c < roots.length; c++) columnOf[roots[c]] = c;
  const open = roots.filter((root) => candidates.isOpen(root));
  const rows = Array.from({ length: BATCH_ROWS }, () => new Float64Array(roots.length));
  const list = new Shortlist(candidates.width);

  function listNearest(root: number, row: Float64Array): void {
    list.size = 0;
    for (let c = 0; c < row.length; c = firstWithin(row, c + 1, list.worst))
      if (roots[c] !== root) list.offer(c, row[c]);
    // Every cluster that could be among the nearest is measured in float64, so the list is the same on every backend.
    const limit = limitAbove(source, list.worst);
    list.size = 0;
    for (let c = firstWithin(row, 0, limit); c < row.length; c = firstWithin(row, c + 1, limit))
      if (roots[c] !== root) list.offer(roots[c], means.between(root, roots[c]));
    candidates.set(root, list);
  }

  for (let start = 0; start < open.length; start += BATCH_ROWS) {
    const batch = open.subarray(start, start + BATCH_ROWS);
    const share = progress.items(start, open.length, batch.length);
    await source.fill(batch, rows, { roots, columnOf }, share);
    for (const [i, root] of batch.entries()) {
      listNearest(root, rows[i]);
      if (share.due) await share.step();
    }
  }
}
