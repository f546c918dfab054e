// DBSCAN's three steps: find the cores, connect them, and attach the border rows.

import type { Call } from '../../backend/call.ts';
import { everyNth, identity, where } from '../../base/arrays.ts';
import { ABSENT } from '../../base/kernel-constants.ts';
import { UnionFind } from '../../base/union-find.ts';
import { forEachBall } from '../../exact/settle/lists.ts';
import { type NeighborVisitor, Settler } from '../../exact/settle/settler.ts';
import type { Sites } from './sites.ts';

/** The most neighbours stored per site. */
const MAX_LINKS = 32;
/** Neighbours requested per site in a search for other components. */
const JOIN_CANDIDATES = 4;
/** The first round of `connect` searches from one site in this many, which already makes most of the joins. */
const FIRST_ROUND_STRIDE = 16;

/**
 * DBSCAN over sites (distinct rows) and their balls of one radius. Call `findCore`, `connect` and `attachBorders` in
 * that order. No ball is listed in full: each search stops once it has its answer.
 */
export class Balls {
  private readonly sites: Sites;
  private readonly radius: number;
  private readonly reach: number;
  private readonly settler: Settler;
  private readonly size: number;
  private readonly core: Uint8Array;
  /** By site: 1 if its links may not list all that is needed of its ball, so that it must search again. */
  private readonly open: Uint8Array;
  /** The neighbours found in each site's ball: `width` slots per site, with -1 in the unused ones. */
  private links = new Int32Array();
  private width = 0;

  constructor(sites: Sites, radius: number) {
    this.sites = sites;
    this.radius = radius;
    this.reach = sites.index.quantizer.toChord(radius);
    this.settler = new Settler(sites.index);
    this.size = sites.masses.length;
    this.core = new Uint8Array(this.size);
    this.open = new Uint8Array(this.size);
  }

  private length(p: number, q: number): number {
    const { space, index } = this.sites;
    return space.length(index.rows[p], index.rows[q]);
  }

  /** Marks the core sites with 1: those that have mass, and a total mass of at least `wanted` in their ball. */
  async findCore(wanted: number, call: Call): Promise<Uint8Array> {
    const { size, core, open, reach } = this;
    const { space, index, masses } = this.sites;
    const total = masses.reduce((sum, mass) => sum + mass, 0);
    if (total < wanted) return core;
    // Where all pairs are compared, a longer list costs little and may spare a second search.
    const usual = Math.ceil((wanted / total) * size);
    const slots = Math.min(size, Math.max(usual + 1, index.leaves > 0 ? 8 : MAX_LINKS));
    const width = Math.min(slots, MAX_LINKS);
    const links = new Int32Array(size * width).fill(-1);
    [this.links, this.width] = [links, width];

    const { listing, weighing } = call.stages({ listing: 9, weighing: 1 });
    const groups = identity(size);
    const unsure: number[] = [];
    const request = { positions: groups, slots, groups, radius: this.radius };
    await forEachBall(space, index, request, listing, (p, members, count, full) => {
      let mass = masses[p];
      for (let i = 0; i < count; i++) {
        mass += masses[members[i]];
        if (i < width) links[p * width + i] = members[i];
      }
      open[p] = Number(full || count > width);
      if (masses[p] === 0) return;
      if (mass >= wanted) core[p] = 1;
      else if (full) unsure.push(p);
    });

    let mass = 0;
    const weigh: NeighborVisitor = {
      count: 4 * slots,
      begin(p) {
        mass = masses[p];
        return reach;
      },
      visit: (p, q) => {
        if (this.length(p, q) <= this.radius) mass += masses[q];
        core[p] = Number(mass >= wanted);
        return core[p] ? -1 : reach;
      },
    };
    await this.settler.fromPositions(Int32Array.from(unsure), { groups }, weigh, weighing);
    return core;
  }

  /** Each core site's connected component, and `ABSENT` for the other sites. */
  async connect(call: Call): Promise<Int32Array> {
    const { size, core, open } = this;
    const { sampled, full } = call.stages({ sampled: 1, full: 9 });
    const sets = new UnionFind(size);
    for (let p = 0; p < size; p++) {
      if (core[p]) this.joinLinks(p, sets);
      if (p % 4096 === 4095) await call.step();
    }
    // Every component that can grow does so in each full round, so there are at most about log n rounds.
    for (let round = 0; ; round++) {
      const groups = sets.roots();
      const counts = new Int32Array(size);
      // The largest component need not search: any component that touches it finds the link from the other side.
      let largest = 0;
      for (let p = 0; p < size; p++) {
        if (!core[p]) groups[p] = ABSENT;
        else if (open[p] && ++counts[groups[p]] > counts[largest]) largest = groups[p];
      }
      const all = where(size, (p) => core[p] === 1 && open[p] === 1 && groups[p] !== largest);
      if (all.length === 0) return groups;
      const positions = round === 0 ? everyNth(all, FIRST_ROUND_STRIDE)[0] : all;
      const share = round === 0 ? sampled : full.part(1 - 1 / round ** 3, 1 - 1 / (round + 1) ** 3);
      await this.join(positions, groups, sets, share);
    }
  }

  private joinLinks(p: number, sets: UnionFind): void {
    const { core, links, width } = this;
    for (let at = p * width; at < (p + 1) * width && links[at] >= 0; at++)
      if (core[links[at]]) sets.union(p, links[at]);
  }

  /** Joins each of these sites to another group in its ball. One with no such group left need not search again. */
  private async join(positions: Int32Array, groups: Int32Array, sets: UnionFind, call: Call): Promise<void> {
    const { open, reach } = this;
    const unsure: number[] = [];
    const request = { positions, slots: JOIN_CANDIDATES, groups, radius: this.radius };
    await forEachBall(this.sites.space, this.sites.index, request, call, (p, members, count, full) => {
      for (let i = 0; i < count; i++) sets.union(p, members[i]);
      open[p] = Number(count > 0 && full);
      if (count === 0 && full) unsure.push(p);
    });
    const seek: NeighborVisitor = {
      count: 8 * JOIN_CANDIDATES,
      begin: () => reach,
      visit: (p, q) => {
        if (this.length(p, q) > this.radius) return reach;
        sets.union(p, q);
        open[p] = 1;
        return -1;
      },
    };
    await this.settler.fromPositions(Int32Array.from(unsure), { groups }, seek, call.at(1));
  }

  /**
   * A copy of `groups` in which each non-core site has the group of the nearest core site in its ball, or -1 for
   * noise.
   */
  async attachBorders(groups: Int32Array, call: Call): Promise<Int32Array> {
    const { size, core, open, links, width, radius } = this;
    const { rows, quantizer } = this.sites.index;
    const attached = groups.slice();
    let best = radius;
    let bestRow = Infinity;
    const nearest: NeighborVisitor = {
      count: 3,
      begin: () => {
        best = radius;
        bestRow = Infinity;
        return this.reach;
      },
      visit: (p, q) => {
        const length = this.length(p, q);
        if (length < best || (length === best && rows[q] < bestRow)) {
          best = length;
          bestRow = rows[q];
          attached[p] = groups[q];
        }
        return quantizer.toChord(best);
      },
    };
    for (let p = 0; p < size; p++) {
      if (p % 1024 === 1023) await call.step();
      if (core[p] || open[p]) continue;
      nearest.begin(p);
      for (let at = p * width; at < (p + 1) * width && links[at] >= 0; at++) {
        if (core[links[at]]) nearest.visit(p, links[at]);
      }
    }
    const others = where(size, (p) => !core[p] && open[p] === 1);
    if (core.includes(1)) await this.settler.fromPositions(others, { groups }, nearest, call);
    return attached;
  }
}
