import { CHANGED, CLOSE_CALL, type SphereField, type SphereMove, type SphereRoller } from '../../backend.ts';
import { ForelError } from '../../errors.ts';
import type { Arranged } from '../../filter/arrange.ts';
import { spheres } from '../../operations.ts';
import type { Run } from '../../run.ts';
import { SphereFrame } from '../../settle/sphere-frame.ts';
import type { Space } from '../../space/space.ts';
import { pick } from '../../structures/arrays.ts';
import type { Iterated } from '../../types.ts';
import { Means } from './means.ts';
import { Sphere } from './sphere.ts';

/** Bounds on the moves asked for at once. A wrong guess wastes the rest of its batch. */
const FEWEST_MOVES = 32;
const MOST_MOVES = 256;

export interface SphereSettings {
  radius: number;
  masses?: Float64Array;
  /** Every row, in the order in which free ones start spheres. */
  seeds: Int32Array;
  /** Moves allowed to one sphere. */
  maxIterations: number;
  onMarked?: (sphere: number, center: Space, rows: Int32Array) => unknown;
}

export interface Spheres extends Iterated {
  /** Each row's sphere, numbered in order of removal. */
  spheres: Int32Array;
  centers: Space;
}

/** The rows that were free when they were last packed. */
interface Stage {
  rows: Int32Array;
  /** By position: the number of the sphere that holds it, or 0. */
  owners: Int32Array;
  field: SphereField;
  roller: SphereRoller;
  /** The current sphere's seed, as an index into `field.seeds`. */
  cursor: number;
}

/**
 * FOREL's loop. The backend marks points and guesses many moves ahead in float32. The host replays each move
 * from the points that entered or left: it sums them exactly, settles the close calls, and checks that the
 * guessed centre was near enough to the true one for all other marks to hold.
 */
class Roll {
  private readonly space: Space;
  private readonly settings: SphereSettings;
  private readonly frame: SphereFrame;
  private readonly means: Means;
  private readonly centers: number[] = [];
  private readonly spheres: Int32Array;
  private free: number;
  private removed = 0;
  private iterations = 0;
  private converged = true;

  constructor(space: Space, settings: SphereSettings) {
    this.space = space;
    this.settings = settings;
    this.frame = new SphereFrame(space, settings.radius);
    this.means = new Means(space, settings.masses);
    this.spheres = new Int32Array(space.size);
    this.free = space.size;
  }

  async run(run: Run): Promise<Spheres> {
    for (
      let { seeds } = this.settings;
      seeds.length > 0;
      seeds = seeds.filter((row) => this.spheres[row] < 0)
    ) {
      const arranged = await this.frame.arrange(seeds, run.pace);
      const field = this.fieldOf(arranged, seeds);
      const { rows } = arranged;
      const stage = {
        rows,
        field,
        owners: new Int32Array(rows.length),
        roller: spheres(run.backend, field),
        cursor: 0,
      };
      await this.thin(stage, run);
      stage.roller.release();
      for (let p = 0; p < rows.length; p++) this.spheres[rows[p]] = stage.owners[p] - 1;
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
    const { frame, space } = this;
    const { masses } = this.settings;
    const positions = new Int32Array(space.size);
    for (let p = 0; p < rows.length; p++) positions[rows[p]] = p;
    return {
      ...frame.band,
      points,
      boxes,
      weights: masses ? new Float32Array(pick(masses, rows)) : new Float32Array(rows.length).fill(1),
      seeds: pick(positions, seeds),
    };
  }

  /** Removes spheres until so few rows are left that packing them again pays. */
  private async thin(stage: Stage, { pace }: Run): Promise<void> {
    const enough = stage.rows.length < 4096 ? 0 : stage.rows.length / (stage.field.boxes ? 16 : 2);
    let sphere = this.start(stage);
    for (let most = FEWEST_MOVES; sphere && (sphere.moves > 0 || this.free > enough); ) {
      const moves = await stage.roller.roll(sphere.place(stage.cursor), most);
      let kept = 0;
      for (; sphere && kept < moves.length; kept++) {
        if (moves[kept].sphere !== sphere.id || !this.frame.holds(moves[kept], sphere.placed)) {
          if (kept === 0) throw new ForelError('internal', 'a sphere was marked from the wrong place');
          break;
        }
        const { changed, agreed } = this.replay(moves[kept], sphere, stage);
        if (this.settings.onMarked) await this.tell(sphere, stage);
        sphere = this.advance(sphere, changed, stage);
        if (!agreed) break;
      }
      if (kept < moves.length) this.correct(moves.slice(kept), stage);
      most = Math.max(
        FEWEST_MOVES,
        Math.min(MOST_MOVES, kept + Math.ceil(kept < moves.length ? most / 2 : most)),
      );
      if (pace.due) await pace.step(1 - this.free / this.space.size);
    }
  }

  private start(stage: Stage): Sphere | undefined {
    const { seeds } = stage.field;
    while (stage.cursor < seeds.length && stage.owners[seeds[stage.cursor]] !== 0) stage.cursor++;
    if (stage.cursor === seeds.length) return undefined;
    return new Sphere(this.removed + 1, stage.rows[seeds[stage.cursor]], this.frame, this.means);
  }

  private replay(
    { events }: SphereMove,
    sphere: Sphere,
    { rows, owners }: Stage,
  ): { changed: boolean; agreed: boolean } {
    const { space } = this;
    const { radius } = this.settings;
    let changed = false;
    let agreed = true;
    for (let e = 0; e < events.length; e++) {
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
    return { changed, agreed };
  }

  private tell({ id, center }: Sphere, { rows, owners }: Stage): unknown {
    return this.settings.onMarked?.(id - 1, center, rows.filter((_, p) => owners[p] === id).sort());
  }

  /** Moves the sphere on, or removes it and starts the next. */
  private advance(sphere: Sphere, changed: boolean, stage: Stage): Sphere | undefined {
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
    return this.start(stage);
  }

  private correct(wrong: SphereMove[], { owners, roller }: Stage): void {
    const pairs = new Int32Array(2 * wrong.reduce((count, { events }) => count + events.length, 0));
    let at = 0;
    for (const { events } of wrong) {
      for (let e = 0; e < events.length; e++) {
        pairs[at++] = events[e] >> 2;
        pairs[at++] = owners[events[e] >> 2];
      }
    }
    roller.correct(pairs);
  }
}

export function rollSpheres(space: Space, settings: SphereSettings, run: Run): Promise<Spheres> {
  return new Roll(space, settings).run(run);
}
