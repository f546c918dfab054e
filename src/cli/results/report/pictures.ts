/** Where the report's plots put each row. */

import { identity, pick } from '../../../base/arrays.ts';
import { createRandom, shuffle } from '../../../base/random.ts';
import { type Context, umap } from '../../../index.ts';
import { unlessPlain } from '../../../space/geometry.ts';
import { type Coasts, coastsOf } from '../../../table/describe/coasts.ts';
import { counted, whole } from '../../../table/describe/figures.ts';
import { MAP_AXES, type Projection, project, suitsMap } from '../../../table/describe/projection.ts';
import type { Input } from '../../input/load.ts';
import type { Task } from '../../process/task.ts';
import type { Overview } from '../overview.ts';

/** The most rows on a UMAP map. More would hide each other, and would slow the report down. */
const MOST_MAPPED = 12_000;

/** A plot's positions, axes and caption. A row that is not shown has the position NaN. */
export interface Picture extends Pick<Projection, 'positions' | 'axes'> {
  caption: string;
  coasts?: Coasts;
}

async function mapOf(
  { points, metric, rows }: Input,
  { clusters }: Overview,
  task: Task,
  context: Context,
): Promise<Picture> {
  const { data, dimensions } = points;
  const sample = shuffle(identity(rows.length), createRandom(0)).subarray(0, MOST_MAPPED);
  const central = clusters.slice(0, MOST_MAPPED).flatMap((cluster) => cluster.central.slice(0, 1));
  const mapped = Int32Array.from(new Set([...sample, ...central])).sort();
  const map = await umap(
    { data: pick(data, mapped, dimensions), dimensions },
    {
      metric: unlessPlain(metric),
      context,
      signal: task.signal,
      onProgress: (fraction) => task.progress(fraction, 'drawing the map'),
    },
  );
  const positions = new Float64Array(2 * rows.length).fill(Number.NaN);
  for (const [i, point] of mapped.entries()) positions.set(map.data.subarray(2 * i, 2 * i + 2), 2 * point);
  const some = mapped.length < rows.length ? `${whole(mapped.length)} random rows` : 'the rows';
  const caption = `A map (UMAP) of ${some}. Rows that are alike lie together; the gaps between groups and their areas mean little. `;
  return { positions, axes: MAP_AXES, caption };
}

/** The plots to show: the projection, preceded by a UMAP map if the rows have many dimensions. */
export async function picturesOf(
  input: Input,
  overview: Overview,
  task: Task,
  context: Context,
): Promise<Picture[]> {
  const { positions, axes } = await project(input);
  const caption = axes[0].title.startsWith('principal component')
    ? `The ${counted(input.columns.length, 'column')}, seen along their first two principal components. Clusters that overlap here may lie apart in other directions. `
    : axes[1].title === ''
      ? 'The rows are spread upwards at random, to be seen apart. '
      : '';
  const plain = { positions, axes, caption, coasts: await coastsOf(axes) };
  return suitsMap(input.points) ? [await mapOf(input, overview, task, context), plain] : [plain];
}
