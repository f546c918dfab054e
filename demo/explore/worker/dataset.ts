import { viewsOf } from '../../../src/table/describe/framing.ts';
import { isAngular, type Projection, project } from '../../../src/table/describe/projection.ts';
import { type Features, selectFeatures } from '../../../src/table/prepare/features.ts';
import type { Table } from '../../../src/table/read.ts';
import { OFFERED } from '../job/offered.ts';
import type { Columns, Job } from '../job/protocol.ts';
import type { Layout } from '../job/scene.ts';
import { columnsOf, tableFor } from './table.ts';

export interface Dataset extends Features {
  table: Table;
  ticks: Columns;
  /** Made on first use, after the method has refused any row that the metric cannot take. */
  plane(): Promise<Plane>;
}

interface Plane {
  layout: Layout;
  place: Projection['apply'];
}

async function planeOf(features: Features, { source }: Job): Promise<Plane> {
  const { columns, scaling, metric } = features.recipe;
  const { axes, positions, apply } = await project(features);
  const normalised = columns.length > 2 && isAngular(metric) && metric;
  const key = JSON.stringify([source.id, columns, scaling, positions.length, normalised]);
  return { layout: { key, positions, axes, ...viewsOf(positions) }, place: apply };
}

let latest: { key: string; dataset: Dataset } | undefined;

/** The job's points. They are the same object for as long as the source and its reading stay the same. */
export async function datasetFor(job: Job): Promise<Dataset> {
  const { source, reading, metric, method } = job;
  const flat = !OFFERED.some(({ name, metrics }) => name === method && metrics.includes('haversine'));
  const table = await tableFor(job);
  const key = JSON.stringify([source.id, reading, metric, flat]);
  if (latest?.key === key) return latest.dataset;
  if (reading.columns?.length === 0) throw new Error('tick at least one column');
  const features = selectFeatures(table, {
    ...reading,
    decimal: reading.format?.decimal,
    metric,
    flat,
  });
  let made: Promise<Plane> | undefined;
  const plane = (): Promise<Plane> => {
    made ??= planeOf(features, job);
    return made;
  };
  latest = { key, dataset: { ...features, table, ticks: columnsOf(table, features.columns), plane } };
  return latest.dataset;
}
