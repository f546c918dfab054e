// Runs one tile of a search (a block of queries against a block of targets) on one core.

import program from '../../../assembly/programs/search.ts?wasm';
import { SQUARES } from '../../base/kernel-constants.ts';
import type { Progress } from '../../base/progress.ts';
import { LANES, type Nearest, type NearestRequest, type Packed, padded } from '../contract.ts';
import { inVectors, putCopies } from './coarse.ts';
import type { Code, Core } from './core.ts';

/** Queries that share each stripe of targets while it is in the first-level cache. */
const QUERY_RUN = 64;

type Routine =
  | 'closeLists'
  | 'coarsen'
  | 'openLists'
  | 'scanAll'
  | 'scanFolded'
  | 'scanTree'
  | 'setCopies'
  | 'setFold'
  | 'setLists'
  | 'setMirror'
  | 'setQueries'
  | 'setTargets'
  | 'takeScanned'
  | 'toRows';

/** A range of one request's targets or queries. */
export interface Block {
  first: number;
  size: number;
  groups: Int32Array;
  modifiers: Float32Array;
  pack(): Packed;
  /**
   * For a block of queries: how many of its tiles are still to run, and its lists between tiles (see
   * assembly/lists.ts).
   */
  tiles: number;
  lists?: Uint8Array;
}

export interface Tile {
  queries: Block;
  targets: Block;
  /** Whether the targets are queries too, so that each pair is measured once and updates both points' lists. */
  mirrored: boolean;
}

export class TileRunner {
  private readonly core: Core;
  private readonly code: Code<Routine>;
  private readonly scale: number;
  private readonly boxes?: Float32Array;
  private readonly leaves: number;
  /** The addresses of the arrays that the last tile uploaded, kept in case the next tile needs them too. */
  private held = new Map<object, number[]>();

  private constructor(
    core: Core,
    code: Code<Routine>,
    scale: number,
    boxes: Float32Array | undefined,
    leaves: number,
  ) {
    this.core = core;
    this.code = code;
    this.scale = scale;
    this.boxes = boxes;
    this.leaves = leaves;
  }

  static async on(
    core: Core,
    scale: number,
    boxes: Float32Array | undefined,
    leaves: number,
  ): Promise<TileRunner> {
    return new TileRunner(core, await core.load(program), scale, boxes, leaves);
  }

  /** Runs a tile. After a block's last tile, its lists are written to `nearest`. */
  async run(tile: Tile, request: NearestRequest, nearest: Nearest, progress: Progress): Promise<void> {
    const { core, code, boxes } = this;
    const { queries, targets, mirrored } = tile;
    const [asking, asked] = [queries.pack(), targets.pack()];
    const tags = [queries.groups, queries.modifiers, targets.groups, targets.modifiers];
    const [from, to, [queryGroups], [queryModifiers], [groups], [modifiers], [boxesAt] = [0]] =
      await this.hold(boxes ? [asking, asked, ...tags, boxes] : [asking, asked, ...tags], progress);
    const listed = mirrored && queries !== targets ? [queries, targets] : [queries];
    const { dimensions, fold = SQUARES } = asked;
    const stripes = padded(targets.size) / LANES;
    code.setFold(fold);
    code.setLists(request.count);
    const lists = listed.map((block) => this.open(block, request));
    /** Room for the targets' gates (see assembly/gates.ts), or with a box tree for the count of stripes scanned. */
    const spare = core.allocate(boxes ? 8 : 4 * padded(targets.size));
    code.setTargets(to[0], groups, modifiers, targets.first, stripes, dimensions);
    code.setQueries(from[0], queryGroups, queryModifiers, lists[0], Number(request.ward));
    if (!boxes) code.setCopies(to[1], to[2], from[1], from[2], this.scale, spare);
    if (mirrored) code.setMirror(lists[listed.length - 1], targets.size, queries.first, queries.size);

    for (let first = 0; first < queries.size; first += QUERY_RUN) {
      const end = Math.min(queries.size, first + QUERY_RUN);
      // When a block meets itself, pairs with earlier targets have been measured already.
      const skipped = queries === targets ? first : 0;
      if (boxes) code.scanTree(first, end, boxesAt, this.leaves);
      else {
        code[fold ? 'scanFolded' : 'scanAll'](first, end, skipped / LANES, stripes);
        core.work.pairs += (end - first) * (targets.size - skipped);
      }
      if (progress.due) await progress.step();
    }

    const closing = listed.map((block, i) => this.close(block, lists[i], request.count, nearest));
    code.takeScanned(spare);
    const [[scanned]] = await Promise.all([core.view(Float64Array, spare, 8), ...closing]);
    core.work.pairs += LANES * scanned;
    core.free(spare, ...lists);
  }

  release(): void {
    this.core.free(...[...this.held.values()].flat());
  }

  /**
   * Uploads what is `wanted`, frees all else, and returns the addresses. Points also get the copies that `scanAll`
   * needs.
   */
  private async hold(wanted: (Packed | ArrayBufferView)[], progress: Progress): Promise<number[][]> {
    const { core, held } = this;
    for (const [each, addresses] of held) {
      if (wanted.includes(each as Packed)) continue;
      core.free(...addresses);
      held.delete(each);
    }
    for (const each of wanted) {
      if (held.has(each)) continue;
      const isArray = ArrayBuffer.isView(each);
      const address = await core.upload(isArray ? each : each.values, progress);
      held.set(each, [
        address,
        ...(isArray || this.boxes || each.fold
          ? [0, 0]
          : putCopies(core, this.code, address, each, this.scale)),
      ]);
    }
    return wanted.map((each) => held.get(each) as number[]);
  }

  private open({ lists, first, size }: Block, { count, cutoffs }: NearestRequest): number {
    const { core } = this;
    if (lists) return core.put(lists);
    const address = core.allocate(8 * inVectors(count) * size);
    const cutoffsAt = core.put(cutoffs.subarray(first, first + size));
    this.code.openLists(address, size, cutoffsAt);
    core.free(cutoffsAt);
    return address;
  }

  private async close(block: Block, lists: number, count: number, nearest: Nearest): Promise<void> {
    const { core } = this;
    const { first, size } = block;
    if (--block.tiles > 0) {
      const bytes = await core.read(lists, 8 * inVectors(count) * size);
      block.lists ??= new Uint8Array(bytes.length);
      block.lists.set(bytes);
      return;
    }
    const bytes = 4 * count * size;
    const out = core.allocate(2 * bytes);
    this.code.closeLists(lists, size, out, out + bytes);
    const [keys, targets] = await Promise.all([
      core.view(Float32Array, out, bytes),
      core.view(Int32Array, out + bytes, bytes),
    ]);
    nearest.keys.set(keys, first * count);
    nearest.targets.set(targets, first * count);
    block.lists = undefined;
    core.free(out);
  }
}
