/** Where a dataset's points are drawn: as they are, along principal components, or on a map. */
import { type CallOptions, umap } from 'forel';
import { unlessPlain } from '../../../src/space/geometry.ts';
import { viewsOf } from '../../../src/table/describe/framing.ts';
import { isAngular, MAP_AXES, type Projection, project } from '../../../src/table/describe/projection.ts';
import type { Features } from '../../../src/table/prepare/features.ts';
import type { Layout } from '../job/scene.ts';

/** A map that is forming is shown this often. */
const FRAME_MS = 90;

export interface Plane {
  layout: Layout;
  /** A map has no place for other points, such as centres. */
  place?: Projection['apply'];
}

export async function projectedPlane(features: Features, source: string): Promise<Plane> {
  const { columns, scaling, metric } = features.recipe;
  const { axes, positions, apply } = await project(features);
  const normalised = (columns.length > 2 ? isAngular(metric) : metric === 'haversine') && metric;
  const key = JSON.stringify([source, columns, scaling, positions.length, normalised]);
  return { layout: { key, positions, axes, ...viewsOf(positions) }, place: apply };
}

export async function mappedPlane(
  { points, recipe }: Features,
  source: string,
  call: CallOptions,
  onFrame: (layout: Layout) => void,
): Promise<Plane> {
  const key = JSON.stringify([
    source,
    'map',
    recipe.columns,
    recipe.scaling,
    recipe.metric,
    points.data.length,
  ]);
  const layoutOf = (positions: Float64Array): Layout => ({
    key,
    positions,
    axes: MAP_AXES,
    ...viewsOf(positions),
  });
  let shownAt = 0;
  const { data } = await umap(points, {
    ...call,
    metric: unlessPlain(recipe.metric),
    onStep(step) {
      if (performance.now() - shownAt < FRAME_MS) return;
      onFrame(layoutOf(step.data));
      shownAt = performance.now();
    },
  });
  return { layout: layoutOf(data) };
}
