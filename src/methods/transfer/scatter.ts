import { CentroidBounds } from './centroid-bounds.ts';
import { type Criterion, clearlyUnder } from './criterion.ts';
import type { Report } from './descend.ts';
import type { Groups } from './groups.ts';

/** Σ w·d²(x, centroid). Moving x from a to b adds w·Wb/(Wb + w)·d²(x, cb) - w·Wa/(Wa - w)·d²(x, ca). */
export class Scatter implements Criterion {
  readonly groups: Groups;
  private readonly unit: number;
  private readonly bounds: CentroidBounds;

  constructor(groups: Groups, unit: number) {
    this.groups = groups;
    this.unit = unit;
    this.bounds = new CentroidBounds(groups);
  }

  bestGroup(row: number): number {
    const { groups, bounds } = this;
    const own = groups.labels[row];
    const rest = groups.massBeside(row);
    if (rest === 0) return own;
    const weight = groups.massOf(row);
    let best = own;
    let least = groups.squareToCentroid(row, own) * (groups.mass(own) / rest);
    for (let group = 0; group < groups.size; group++) {
      if (group === own) continue;
      const mass = groups.mass(group);
      const share = mass / (mass + weight);
      if (bounds.least(row, group) * share > least) continue;
      const rise = mass && bounds.measure(row, group) * share;
      if (clearlyUnder(rise, least)) [best, least] = [group, rise];
    }
    return best;
  }

  move(row: number, to: number): void {
    this.bounds.move(row, to);
  }

  score(): number {
    const { groups } = this;
    let sum = 0;
    for (let group = 0; group < groups.size; group++) {
      if (groups.mass(group) > 0) sum += groups.pairSquares(group) / groups.mass(group);
    }
    return sum;
  }

  report(): Report {
    return { objective: this.groups.report('objective', this.score(), this.unit) };
  }
}
