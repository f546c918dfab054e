import { invalid, show } from '../base/errors.ts';
import { createRandom, shuffle } from '../base/random.ts';
import type { Centered, Clustering, Iterated, Origin, Points } from '../base/types.ts';
import { clustering, groupsOf } from './labels.ts';
import { Sample, type SampleOptions } from './sample.ts';

export interface ForelOptions extends SampleOptions {
  radius: number;
  start?: 'first' | 'random';
  maxIterations?: number;
  seed?: number;
}

export interface Forel extends Clustering, Centered, Iterated, Origin {
  radius: number;
  order: Int32Array;
}

/**
 * Puts a sphere on a remaining row, and moves it to the centroid of the remaining rows inside it until they
 * stop changing. They form a cluster and leave. Rows of weight 0 start spheres last.
 */
export function forel(points: Points, options: ForelOptions): Forel {
  const { radius, maxIterations = 300 } = options;
  if (!(radius >= 0)) throw invalid(`radius must be a number of at least 0, not ${show(radius)}`);
  const sample = new Sample(points, options);
  const { rows, weights, measure } = sample;
  const turns = Int32Array.from(rows.keys());
  if (options.start === 'random') shuffle(turns, createRandom(options.seed ?? 0));
  const seeds = [...turns.filter((row) => weights[row] > 0), ...turns.filter((row) => weights[row] === 0)];

  const spheres = rows.map(() => -1);
  const centers: number[][] = [];
  let remaining = [...rows.keys()];
  let iterations = 0;
  let converged = true;
  while (remaining.length > 0) {
    const seed = seeds[seeds.findIndex((row) => spheres[row] < 0)];
    let center = rows[seed];
    let inside: number[] = [];
    for (let moves = 0; ; moves++, iterations++) {
      const before = inside;
      inside = remaining.filter((row) => measure.length(rows[row], center) <= radius);
      const members = inside.filter((row) => weights[row] > 0);
      const moving = members.length > 0 && inside.join() !== before.join();
      // Only rounding can empty a sphere; it then returns to its seed.
      if (inside.length === 0) center = rows[seed];
      else if (moving && moves < maxIterations) center = sample.centroid(members, seed);
      else {
        converged &&= !moving;
        break;
      }
    }
    for (const row of inside) spheres[row] = centers.length;
    centers.push(center);
    remaining = remaining.filter((row) => spheres[row] < 0);
  }

  const groups = groupsOf(spheres, 'by first row');
  return {
    ...sample.origin('forel'),
    ...clustering(spheres, groups),
    centers: Float64Array.from(groups.flatMap((sphere) => centers[sphere])),
    radius,
    order: Int32Array.from(centers.keys(), (sphere) => groups.indexOf(sphere)),
    iterations,
    converged,
  };
}
