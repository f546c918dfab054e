// The CPU's `Search`. It is cut into *tiles*: a block of queries against a block of targets. The queries' lists are
// copied to a core for each tile and back, so a core holds two blocks whatever the job's size, and can run any tile.

import { OUTSIDE } from '../../base/kernel-constants.ts';
import {
  LANES,
  leavesOf,
  type NearestRequest,
  offsetOf,
  type Packed,
  padded,
  type Search,
  type Targets,
} from '../contract.ts';
import { pickPacked, pickPadded, slicePacked, wholeStripes } from '../packed.ts';
import { coarseScale } from './coarse.ts';
import type { Core } from './core.ts';
import type { Machine } from './machine.ts';
import { schedule } from './schedule.ts';
import { type Block, type Tile, TileRunner } from './tile.ts';

/** The most points in a block. */
const MOST_POINTS = 8192;
/** The most coordinates, or list slots, in a block. */
const MOST_VALUES = 2 ** 20;
/** The fewest queries per block. With fewer, copying a block of targets would take longer than searching it. */
const FEWEST_QUERIES = 256;
/** Blocks per worker. With several, a free worker can always find an unlocked block, and the last tiles are short. */
const BLOCKS_PER_WORKER = 4;

function cut<T>(size: number, most: number, make: (first: number, count: number) => T): T[] {
  const each = padded(size / Math.ceil(size / wholeStripes(most)));
  return Array.from({ length: Math.ceil(size / each) }, (_, i) =>
    make(i * each, Math.min(each, size - i * each)),
  );
}

function targetBlock(
  points: Packed,
  { groups, modifiers }: NearestRequest,
  first: number,
  size: number,
): Block {
  // The box tree's entries follow the targets' in these arrays, so the last block takes the rest. With a tree it is the
  // only block.
  const end = first + size < points.size ? first + size : undefined;
  const packed = size === points.size ? points : slicePacked(points, first, size);
  return {
    first,
    size,
    tiles: 0,
    groups: groups.subarray(first, end),
    modifiers: modifiers.subarray(first, end),
    pack: () => packed,
  };
}

function queryBlock(points: Packed, request: NearestRequest, first: number, size: number): Block {
  const { queries } = request;
  if (!(queries instanceof Int32Array)) {
    const packed = slicePacked(queries, first, size);
    const groups = new Int32Array(padded(size)).fill(OUTSIDE);
    return { first, size, tiles: 0, groups, modifiers: new Float32Array(padded(size)), pack: () => packed };
  }
  const own = queries.subarray(first, first + size);
  let packed: Packed | undefined;
  return {
    first,
    size,
    tiles: 0,
    groups: pickPadded(request.groups, own),
    modifiers: pickPadded(request.modifiers, own),
    pack: () => (packed ??= pickPacked(points, own)),
  };
}

/** One tile for each pair of blocks, ordered so that consecutive tiles seldom share a block and can run at once. */
function mirroredTiles(blocks: Block[]): Tile[] {
  const tiles: Tile[] = [];
  for (let gap = 0, count = blocks.length; 2 * gap <= count; gap++) {
    for (let i = 0; i < (2 * gap === count ? gap : count); i++)
      tiles.push({ queries: blocks[i], targets: blocks[(i + gap) % count], mirrored: true });
  }
  return tiles;
}

export function search(machine: Machine, targets: Targets): Search {
  const { points, boxes } = targets;
  const { size, dimensions, values } = points;
  const scale = boxes
    ? 0
    : coarseScale(points, (point, c) => values[offsetOf(point, dimensions) + c * LANES]);
  const runners = new Map<Core, TileRunner>();

  return {
    async nearest(request, progress) {
      const { count, queries } = request;
      const asked = queries instanceof Int32Array ? queries.length : queries.size;
      const nearest = { targets: new Int32Array(asked * count), keys: new Float32Array(asked * count) };
      const mirrored =
        !boxes && queries instanceof Int32Array && asked === size && queries.every((q, p) => q === p);
      const compared = boxes
        ? Math.min(size, (count + 8) * 2 ** (dimensions / 2 + 5))
        : mirrored
          ? size / 2
          : size;
      // The other folds compare in float32, which takes about four times as long as 16-bit integers.
      const cost = asked * compared * (dimensions + 8) * (points.fold ? 4 : 1);
      const cores = await machine.cores(cost, asked / FEWEST_QUERIES / (mirrored ? 2 : 1));

      const roomy = Math.min(MOST_POINTS, Math.max(FEWEST_QUERIES, MOST_VALUES / dimensions));
      const ways = cores.length === 1 ? 1 : cores.length * (mirrored || boxes ? BLOCKS_PER_WORKER : 1);
      const most = Math.min(roomy, MOST_VALUES / count / 4, Math.max(FEWEST_QUERIES, padded(asked / ways)));
      const blocks = cut(
        boxes || !mirrored ? size : asked,
        boxes ? padded(size) : mirrored ? most : roomy,
        (...range) => targetBlock(points, request, ...range),
      );
      const askers = mirrored ? [] : cut(asked, most, (...range) => queryBlock(points, request, ...range));
      const tiles = mirrored
        ? mirroredTiles(blocks)
        : blocks.flatMap((block) => askers.map((asker) => ({ queries: asker, targets: block, mirrored })));
      const listedIn = (tile: Tile): Block[] =>
        mirrored ? [...new Set([tile.queries, tile.targets])] : [tile.queries];
      for (const block of tiles.flatMap(listedIn)) block.tiles++;

      let done = 0;
      await schedule(cores, tiles, listedIn, async (tile, core) => {
        const runner = runners.get(core) ?? (await TileRunner.on(core, scale, boxes, leavesOf(targets)));
        runners.set(core, runner);
        await runner.run(tile, request, nearest, progress.at(done / tiles.length));
        await progress.step(++done / tiles.length);
      });
      return nearest;
    },
    release() {
      for (const runner of runners.values()) runner.release();
    },
  };
}
