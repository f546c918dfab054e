/** A model's rule, applied to new points. */
import { invalid } from '../errors.ts';
import { Frame } from '../filter/frame.ts';
import { part, type Run } from '../run.ts';
import { NearestCenter } from '../settle/nearest-center.ts';
import { firstRowsWithin, nearestRows } from '../settle/nearest-rows.ts';
import { readMatrix } from '../space/points.ts';
import { readSpace, type Space } from '../space/space.ts';
import type { Model } from './model.ts';

/** The rows that new points are compared with, and how that gives their labels. */
interface Labeller {
  targets: Space;
  label(run: Run): Promise<Int32Array>;
}

/** Each found row's label, and -1 where none was found. */
function labelsOf(found: Int32Array, labels: Int32Array): Int32Array {
  return found.map((row) => (row < 0 ? -1 : labels[row]));
}

/** Checks new points, and scales them as the model's own were. */
export function readQueries(newPoints: unknown, { dimensions, scaling, metric, rule }: Model): Space {
  const { width, values } = readMatrix('newPoints', newPoints);
  if (dimensions !== undefined && width !== dimensions) {
    const known = rule === 'nearest-center' || rule === 'first-sphere' ? 'centres' : "run's points";
    throw invalid(`the new points have ${width} columns, but the ${known} have ${dimensions}`);
  }
  for (let at = 0; scaling && at < values.length; at++) {
    const { offset, unit } = scaling[at % width];
    values[at] = (values[at] - offset) / unit;
  }
  return readSpace({ data: values, dimensions: width }, metric, 'newPoints');
}

// Centres are not normalised again: that could move them by a rounding, and a row on a border with them.
function nearestCenter(centers: Float64Array, queries: Space): Labeller {
  const targets = queries.with(centers);
  return {
    targets,
    async label(run) {
      const nearest = new NearestCenter(queries, new Frame(queries, targets), targets.size, run);
      return (await nearest.assign(targets, run.pace)).labels;
    },
  };
}

function firstSphere(model: Model & { rule: 'first-sphere' }, queries: Space): Labeller {
  const targets = queries.with(model.spheres);
  return {
    targets,
    label: async (run) => labelsOf(await firstRowsWithin(targets, queries, model.radius, run), model.labels),
  };
}

/** A model of spheres has no labels of rows, so the spheres give them again. */
function nearestRowInSpheres(model: Model & { rule: 'first-sphere' }, queries: Space, rows: Space): Labeller {
  return {
    targets: rows,
    async label(run) {
      const labels = await firstSphere(model, rows).label(part(run, 0, 0.5));
      return labelsOf(await nearestRows(rows, queries, Infinity, part(run, 0.5, 1)), labels);
    },
  };
}

function nearestRow(model: Model & { rule: 'nearest-core' | 'nearest-row' }, queries: Space): Labeller {
  const { method, points: data, dimensions, labels } = model;
  if (!data) throw invalid(`predict needs { points }, the rows that ${method} ran on`);
  const targets = data.length > 0 ? queries.read('points', { data, dimensions }) : queries.with(data);
  const radius = model.rule === 'nearest-core' ? model.radius : Infinity;
  return {
    targets,
    label: async (run) => labelsOf(await nearestRows(targets, queries, radius, run), labels),
  };
}

/** `points` are the run's rows, if the caller gave them. */
export function labellerOf(model: Model, queries: Space, points: unknown): Labeller {
  if (model.rule === 'nearest-center') return nearestCenter(model.centers, queries);
  if (model.rule !== 'first-sphere') return nearestRow(model, queries);
  if (model.method !== 'forelTree' || points === undefined) return firstSphere(model, queries);
  return nearestRowInSpheres(model, queries, queries.read('points', points));
}
