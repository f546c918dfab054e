// FOREL's loop: start a sphere on a free row, move it to the centroid of the rows inside until they stop changing,
// remove those rows, and repeat.

import type { Call } from '../../backend/call.ts';
import type { SphereField, SphereMove, SphereMover } from '../../backend/contract.ts';
import { spheres } from '../../backend/operations.ts';
import { pick } from '../../base/arrays.ts';
import { ForelError } from '../../base/errors.ts';
import { CHANGED, CLOSE_CALL } from '../../base/kernel-constants.ts';
import type { Progress } from '../../base/progress.ts';
import type { Iterated } from '../../base/types.ts';
import type { Arranged } from '../../exact/filter/arrange.ts';
import { SphereQuantizer } from '../../exact/settle/sphere-quantizer.ts';
import type { Space } from '../../space/space.ts';
import { Means } from '../kmeans/means.ts';
import { Sphere } from './sphere.ts';

/**
 * The least and greatest number of moves requested from the backend per batch. A wrong guess wastes the rest of its
 * batch.
 */
const FEWEST_MOVES = 32;
const MOST_MOVES = 256;

export interface SphereSettings {
  radius: number;
  masses?: Float64Array;
  /** All rows, in the order in which they are tried as the start of a sphere. */
  seeds: Int32Array;
  /** The most moves of one sphere. */
  maxIterations: number;
  /** Called with the rows inside a sphere each time that they have been found. */
  onMarked?: (sphere: number, center: Space, rows: Int32Array) => unknown;
}

export interface Spheres extends Iterated {
  /** Each row's sphere, numbered in order of removal. */
  spheres: Int32Array;
  centers: Space;
}

/** The rows that were free when they were last packed for the backend, and the state of the search among them. */
interface PackedRows {
  rows: Int32Array;
  /** By position: the number of the sphere that holds it, or 0. */
  owners: Int32Array;
  field: SphereField;
  mover: SphereMover;
  /** The current sphere's seed, as an index into `field.seeds`. */
  cursor: number;
}

/**
 * FOREL's loop. The backend marks points and guesses many moves ahead in float32. The host replays each move
 * from the points that entered or left: it sums them exactly, settles the close calls, and checks that the
 * guessed centre was near enough to the true one for all other marks to hold.
 */
class MeanShift {
  private readonly space: Space;
  private readonly settings: SphereSettings;
  private readonly quantizer: SphereQuantizer;
  private readonly means: Means;
  private readonly centers: number[] = [];
  private readonly spheres: Int32Array;
  private free: number;
  private removed = 0;
  private iterations = 0;
  private converged = true;

  constructor(space: Space, settings: SphereSettings, quantizer: SphereQuantizer) {
    this.space = space;
    this.settings = settings;
    this.quantizer = quantizer;
    this.means = new Means(space, settings.masses);
    this.spheres = new Int32Array(space.size);
    this.free = space.size;
  }

  async run(call: Call): Promise<Spheres> {
    for (
      let { seeds } = this.settings;
      seeds.length > 0;
      seeds = seeds.filter((row) => this.spheres[row] < 0)
    ) {
      const arranged = await this.quantizer.arrange(seeds, call);
      const field = this.fieldOf(arranged, seeds);
      const { rows } = arranged;
      const packed = {
        rows,
        field,
        owners: new Int32Array(rows.length),
        mover: spheres(call.backend, field),
        cursor: 0,
      };
      await this.removeSpheres(packed, call);
      packed.mover.release();
      for (let p = 0; p < rows.length; p++) this.spheres[rows[p]] = packed.owners[p] - 1;
    }
    const { iterations, converged } = this;
    return {
      spheres: this.spheres,
      centers: this.space.with(Float64Array.from(this.centers)),
      iterations,
      converged,
    };
  }

  private fieldOf({ rows, points, boxes }: Arranged, seeds: Int32Array): SphereField {
    const { quantizer, space } = this;
    const { masses } = this.settings;
    const positions = new Int32Array(space.size);
    for (let p = 0; p < rows.length; p++) positions[rows[p]] = p;
    return {
      ...quantizer.band,
      points,
      boxes,
      weights: masses ? new Float32Array(pick(masses, rows)) : new Float32Array(rows.length).fill(1),
      seeds: pick(positions, seeds),
    };
  }

  /** Removes spheres until so few free rows are left that it is worth packing them again. */
  private async removeSpheres(packed: PackedRows, progress: Progress): Promise<void> {
    const enough = packed.rows.length < 4096 ? 0 : packed.rows.length / (packed.field.boxes ? 16 : 2);
    let sphere = this.start(packed);
    for (let most = FEWEST_MOVES; sphere && (sphere.moves > 0 || this.free > enough); ) {
      const moves = await packed.mover.advance(sphere.place(packed.cursor), most, progress);
      let kept = 0;
      for (; sphere && kept < moves.length; kept++) {
        if (moves[kept].sphere !== sphere.id || !this.quantizer.holds(moves[kept], sphere.placed)) {
          if (kept === 0) throw new ForelError('internal', 'a sphere was marked from the wrong place');
          break;
        }
        const { changed, agreed } = await this.replay(moves[kept], sphere, packed, progress);
        if (this.settings.onMarked) await this.notify(sphere, packed);
        sphere = this.advance(sphere, changed, packed);
        if (!agreed) break;
      }
      if (kept < moves.length) this.correct(moves.slice(kept), packed);
      most = Math.max(
        FEWEST_MOVES,
        Math.min(MOST_MOVES, kept + Math.ceil(kept < moves.length ? most / 2 : most)),
      );
      if (progress.due) await progress.step(1 - this.free / this.space.size);
    }
  }

  private start(packed: PackedRows): Sphere | undefined {
    const { seeds } = packed.field;
    while (packed.cursor < seeds.length && packed.owners[seeds[packed.cursor]] !== 0) packed.cursor++;
    if (packed.cursor === seeds.length) return undefined;
    return new Sphere(this.removed + 1, packed.rows[seeds[packed.cursor]], this.quantizer, this.means);
  }

  /**
   * Applies one logged move exactly. Returns whether the sphere's rows changed, and whether every guess of the
   * backend was right.
   */
  private async replay(
    { events }: SphereMove,
    sphere: Sphere,
    { rows, owners }: PackedRows,
    progress: Progress,
  ): Promise<{ changed: boolean; agreed: boolean }> {
    const { space } = this;
    const { radius } = this.settings;
    let changed = false;
    let agreed = true;
    await progress.each(events.length, 4 * space.rows.width, (first, end) => {
      for (let e = first; e < end; e++) {
        const p = events[e] >> 2;
        const was = owners[p] !== 0;
        const guess = events[e] & CHANGED ? !was : was;
        const inside = events[e] & CLOSE_CALL ? space.length(rows[p], 0, sphere.center) <= radius : guess;
        agreed &&= inside === guess;
        if (inside === was) continue;
        changed = true;
        owners[p] = inside ? sphere.id : 0;
        sphere.add(rows[p], inside ? 1 : -1);
      }
    });
    return { changed, agreed };
  }

  private notify({ id, center }: Sphere, { rows, owners }: PackedRows): unknown {
    return this.settings.onMarked?.(id - 1, center, rows.filter((_, p) => owners[p] === id).sort());
  }

  /** Moves the sphere on, or removes it and starts the next. */
  private advance(sphere: Sphere, changed: boolean, packed: PackedRows): Sphere | undefined {
    const moving = changed && sphere.mass > 0;
    if (sphere.size === 0 || (moving && sphere.moves < this.settings.maxIterations)) {
      sphere.move();
      this.iterations++;
      return sphere;
    }
    this.converged &&= !moving;
    this.free -= sphere.size;
    this.removed++;
    for (const value of sphere.center.rows.values) this.centers.push(value);
    return this.start(packed);
  }

  /** Sends the backend the true owner of each point that the discarded moves touched. */
  private correct(wrong: SphereMove[], { owners, mover }: PackedRows): void {
    const pairs = new Int32Array(2 * wrong.reduce((count, { events }) => count + events.length, 0));
    let at = 0;
    for (const { events } of wrong) {
      for (let e = 0; e < events.length; e++) {
        pairs[at++] = events[e] >> 2;
        pairs[at++] = owners[events[e] >> 2];
      }
    }
    mover.correct(pairs);
  }
}

export async function moveSpheres(space: Space, settings: SphereSettings, call: Call): Promise<Spheres> {
  return new MeanShift(space, settings, await SphereQuantizer.of(space, settings.radius, call)).run(call);
}
