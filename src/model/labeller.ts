/** A model's rule, applied to new points. */

import type { Call } from '../backend/call.ts';
import { where } from '../base/arrays.ts';
import { invalid } from '../base/errors.ts';
import { Quantizer } from '../exact/filter/quantizer.ts';
import { NearestCenter } from '../exact/settle/nearest-center.ts';
import { firstRowsWithin, nearestRows } from '../exact/settle/nearest-rows.ts';
import { likeliestOf } from '../methods/mixture/mixture-model.ts';
import { readAnySpace } from '../space/any-space.ts';
import { readMatrix } from '../space/points.ts';
import type { Space } from '../space/space.ts';
import type { Model } from './model.ts';
import { scaleValue } from './recipe.ts';

export interface Labelled {
  labels: Int32Array;
  /**
   * Each point's distance to the centre or row that gave its label. For noise it is to the nearest one, or Infinity
   * if there is none.
   */
  lengths: Float64Array;
  /** For a mixture: each point's probability of belonging to each component, row-major. */
  memberships?: Float64Array;
}

/** The centres or rows that new points are compared with, and the function that labels the points. */
interface Labeller {
  targets: Space;
  label(call: Call): Promise<Labelled>;
}

function lengthsTo(found: Int32Array, queries: Space, targets: Space): Float64Array {
  return new Float64Array(found.length).map((_, query) =>
    found[query] < 0 ? Infinity : queries.length(query, found[query], targets),
  );
}

/** Each found row's label, or -1 where it lies beyond that label's reach. */
function within(
  found: Int32Array,
  lengths: Float64Array,
  labels: Int32Array,
  reach: (label: number) => number,
): Labelled {
  return {
    labels: found.map((row, at) => (row >= 0 && lengths[at] <= reach(labels[row]) ? labels[row] : -1)),
    lengths,
  };
}

/** Checks new points, and scales them as the model's own were. */
export function readQueries(newPoints: unknown, { dimensions, scaling, metric, rule }: Model): Space {
  const { width, values } = readMatrix('newPoints', newPoints);
  if (dimensions !== undefined && width !== dimensions) {
    const known = rule === 'nearest-core' || rule === 'nearest-row' ? "call's points" : 'centres';
    throw invalid(`the new points have ${width} columns, but the ${known} have ${dimensions}`);
  }
  if (scaling && !(newPoints as { prepared?: boolean }).prepared) {
    for (let at = 0; at < values.length; at++) values[at] = scaleValue(values[at], scaling[at % width]);
  }
  return readAnySpace({ data: values, dimensions: width }, metric, 'newPoints');
}

// The centres are not normalised again: the rounding could move them, and change the label of a point on a boundary.
function nearestCenter(centers: Float64Array, queries: Space): Labeller {
  const targets = queries.with(centers);
  return {
    targets,
    async label(call) {
      const nearest = new NearestCenter(queries, new Quantizer(queries, targets), targets.size, call);
      const { labels } = await nearest.assign(targets, call);
      return { labels, lengths: lengthsTo(labels, queries, targets) };
    },
  };
}

function likeliestComponent(model: Model & { rule: 'mixture' }, queries: Space): Labeller {
  const targets = queries.with(model.centers);
  return {
    targets,
    async label(call) {
      const { labels, memberships } = await likeliestOf(model, queries, call);
      const lost = memberships.findIndex(Number.isNaN);
      if (lost >= 0)
        throw invalid(
          `newPoints row ${Math.floor(lost / targets.size)} is too far from every component for float64`,
        );
      return { labels, lengths: lengthsTo(labels, queries, targets), memberships };
    },
  };
}

function firstSphere(model: Model & { rule: 'first-sphere' }, queries: Space): Labeller {
  const targets = queries.with(model.spheres);
  return {
    targets,
    async label(call) {
      const { inside, outside } = call.stages({ inside: 4, outside: 1 });
      const found = await firstRowsWithin(targets, queries, model.radius, inside);
      const labels = found.map((sphere) => model.labels[sphere] ?? -1);
      const noise = where(found.length, (query) => found[query] < 0);
      const nearest = await nearestRows(targets, queries.pick(noise), outside);
      for (const [at, query] of noise.entries()) found[query] = nearest[at];
      return { labels, lengths: lengthsTo(found, queries, targets) };
    },
  };
}

/**
 * Labels each point by the nearest of `rows`. A model of spheres stores no row labels, so they are first recovered
 * from the spheres.
 */
function nearestRowInSpheres(model: Model & { rule: 'first-sphere' }, queries: Space, rows: Space): Labeller {
  return {
    targets: rows,
    async label(call) {
      const { recovering, searching } = call.stages({ recovering: 1, searching: 1 });
      const { labels } = await firstSphere(model, rows).label(recovering);
      const found = await nearestRows(rows, queries, searching);
      return within(found, lengthsTo(found, queries, rows), labels, () => Infinity);
    },
  };
}

function nearestRow(model: Model & { rule: 'nearest-core' | 'nearest-row' }, queries: Space): Labeller {
  const { method, points: data, dimensions, labels } = model;
  if (!data) throw invalid(`predict needs { points }, the rows that ${method} ran on`);
  const targets = data.length > 0 ? queries.read('points', { data, dimensions }) : queries.with(data);
  const reach = (label: number): number =>
    model.rule === 'nearest-core' ? model.radius : (model.reaches?.[label] ?? Infinity);
  return {
    targets,
    async label(call) {
      const found = await nearestRows(targets, queries, call);
      return within(found, lengthsTo(found, queries, targets), labels, reach);
    },
  };
}

/** The labeller for a model's rule. `points` are the rows that were clustered, if the caller gave them. */
export function labellerOf(model: Model, queries: Space, points: unknown): Labeller {
  if (model.rule === 'nearest-center') return nearestCenter(model.centers, queries);
  if (model.rule === 'mixture') return likeliestComponent(model, queries);
  if (model.rule !== 'first-sphere') return nearestRow(model, queries);
  if (model.method !== 'forelTree' || points === undefined) return firstSphere(model, queries);
  return nearestRowInSpheres(model, queries, queries.read('points', points));
}
