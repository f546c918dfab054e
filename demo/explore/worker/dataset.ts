import { keyOf } from '../../../src/table/columns.ts';
import { distanceFeatures } from '../../../src/table/prepare/distance-table.ts';
import { type Features, selectFeatures } from '../../../src/table/prepare/features.ts';
import { latitudeFirst } from '../../../src/table/prepare/places.ts';
import type { Table } from '../../../src/table/read.ts';
import { offered } from '../job/offered.ts';
import type { Job, View } from '../job/protocol.ts';
import { maySwap } from './columns.ts';
import type { Plane } from './plane.ts';
import { tableFor } from './table.ts';

export interface Dataset extends Features {
  table: Table;
  /** Each is made on first use, after the method has refused any row that the metric cannot take. */
  planes: Partial<Record<View, Plane>>;
}

function featuresOf(table: Table, { reading, metric }: Job, flat: boolean): Features {
  const options = { ...reading, decimal: reading.format?.decimal, metric, flat };
  const features = distanceFeatures(table, options) ?? selectFeatures(table, options);
  if (!maySwap(features)) return features;
  // Ticks have no order, so the values decide, as they do on the command line with no --columns.
  const place = latitudeFirst(
    features.variables.toSorted((a, b) => table.columns.indexOf(a.column) - table.columns.indexOf(b.column)),
    false,
  );
  if (reading.swap) place.reverse();
  return selectFeatures(table, { ...options, columns: place.map(({ column }) => keyOf(table, column)) });
}

let latest: { key: string; dataset: Dataset } | undefined;

/** The job's points. They are the same object for as long as the source and its reading stay the same. */
export async function datasetFor(job: Job): Promise<Dataset> {
  const { source, reading, metric, method } = job;
  const flat = !offered(method).metrics.includes('haversine');
  const table = await tableFor(job);
  const key = JSON.stringify([source.id, reading, metric, flat]);
  if (latest?.key === key) return latest.dataset;
  if (reading.columns?.length === 0) throw new Error('tick at least one column');
  latest = { key, dataset: { ...featuresOf(table, job, flat), table, planes: {} } };
  return latest.dataset;
}
