import { chooseProjection, type Projection } from '../../src/describe/projection.ts';
import { type FeatureOptions, type Features, selectFeatures } from '../../src/table/features.ts';
import { readTable } from '../../src/table/read.ts';
import { generate, SHAPES } from '../data/shapes.ts';
import { withoutFlags } from '../data/wording.ts';
import type { Job, Source } from './protocol.ts';

type Contents = Pick<Features, 'points' | 'columns' | 'notes'>;

export interface Dataset extends Contents {
  title: string;
  projection: Projection;
  positions: Float64Array;
}

async function contentsOf(source: Source, options: FeatureOptions): Promise<Contents> {
  if ('shape' in source) {
    const data = generate(SHAPES[source.shape], source.rows);
    return { points: { data, dimensions: 2 }, columns: ['x', 'y'], notes: [] };
  }
  const table = readTable(new Uint8Array(await source.file.arrayBuffer()));
  const { points, columns, notes } = selectFeatures(table, options);
  return { points, columns, notes: notes.map(withoutFlags) };
}

export function titleOf(source: Source): string {
  return 'shape' in source ? SHAPES[source.shape].title : source.file.name;
}

let latest: { key: string; dataset: Dataset } | undefined;

/** The job's points. They are the same object for as long as the source and its reading stay the same. */
export async function datasetFor({ source, metric, lengthGiven }: Job): Promise<Dataset> {
  const key = JSON.stringify([source.id, metric, lengthGiven]);
  if (latest?.key !== key) {
    const contents = await contentsOf(source, { metric, lengthGiven });
    const projection = chooseProjection(contents.points.data, contents.columns);
    const positions = projection.apply(contents.points.data);
    latest = { key, dataset: { ...contents, title: titleOf(source), projection, positions } };
  }
  return latest.dataset;
}
