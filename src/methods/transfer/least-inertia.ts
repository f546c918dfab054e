import type { Mover, Report } from './descend.ts';
import type { Groups } from './groups.ts';

/** A move to a higher-numbered group must gain this share. Otherwise rounding could move a tied row back and forth. */
const MIN_RELATIVE_GAIN = 2 ** -42;

/** The rule of `minSum`: a row goes to the group of least Σ w·d²(row, x), the lowest on a tie. */
export class LeastInertia implements Mover {
  readonly groups: Groups;
  readonly visitsWeightless = true;
  private readonly unit: number;

  /** The groups' masses times `unit` are the caller's weights. */
  constructor(groups: Groups, unit: number) {
    this.groups = groups;
    this.unit = unit;
  }

  bestGroup(row: number): number {
    const { groups } = this;
    const own = groups.labels[row];
    let best = own;
    let least = Infinity;
    let staying = Infinity;
    for (let group = 0; group < groups.size; group++) {
      if (groups.mass(group) === 0) continue;
      const inertia = groups.inertiaAbout(row, group);
      if (group === own) staying = inertia;
      if (inertia < least) {
        best = group;
        least = inertia;
      }
    }
    return best > own && least >= staying * (1 - MIN_RELATIVE_GAIN) ? own : best;
  }

  move(row: number, to: number): void {
    this.groups.move(row, to);
  }

  report(): Report {
    const { groups, unit } = this;
    let sum = 0;
    for (let group = 0; group < groups.size; group++) sum += groups.pairSquares(group);
    return { objective: groups.report('objective', sum, unit * unit) };
  }
}
