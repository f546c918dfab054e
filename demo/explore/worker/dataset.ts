import { viewsOf } from '../../../src/describe/framing.ts';
import { chooseProjection, type Projection } from '../../../src/describe/projection.ts';
import { type Features, selectFeatures } from '../../../src/table/features.ts';
import type { Table } from '../../../src/table/read.ts';
import type { Columns, Job } from '../job/protocol.ts';
import type { Axis, Layout } from '../job/scene.ts';
import { columnsOf, tableFor } from './table.ts';

export interface Dataset extends Features {
  table: Table;
  ticks: Columns;
  projection: Projection;
  layout: Layout;
}

/** A column's axis is marked in the file's units, whatever scaling its points went through. */
function axesOf({ columns, scaling }: Features, { axes }: Projection): Layout['axes'] {
  const axis = (title: string): Axis => ({
    title,
    ...((columns.length <= 2 && scaling?.[columns.indexOf(title)]) || { offset: 0, unit: 1 }),
  });
  return [axis(axes[0]), axis(axes[1])];
}

let latest: { key: string; dataset: Dataset } | undefined;

/** The job's points. They are the same object for as long as the source and its reading stay the same. */
export async function datasetFor(job: Job): Promise<Dataset> {
  const { source, reading, metric, lengthGiven } = job;
  const table = await tableFor(job);
  const key = JSON.stringify([source.id, reading, metric, lengthGiven]);
  if (latest?.key === key) return latest.dataset;
  if (reading.columns?.length === 0) throw new Error('tick at least one column');
  const features = selectFeatures(table, {
    ...reading,
    decimal: reading.format?.decimal,
    metric,
    lengthGiven,
  });
  const { points, columns, scaling } = features;
  const projection = chooseProjection(points.data, columns);
  const positions = projection.apply(points.data);
  const layout: Layout = {
    key: JSON.stringify([source.id, columns, scaling, positions.length]),
    positions,
    axes: axesOf(features, projection),
    ...viewsOf(positions),
  };
  latest = { key, dataset: { ...features, table, ticks: columnsOf(table, columns), projection, layout } };
  return latest.dataset;
}
