// Finds all pairs within a radius: by neighbour lists where a k-d tree helps or for a matrix, else by comparing all.

import type { Call } from '../../backend/call.ts';
import { slicePacked } from '../../backend/packed.ts';
import { identity } from '../../base/arrays.ts';
import { GIVEN } from '../../space/any-space.ts';
import type { Space } from '../../space/space.ts';
import { boxesHelp } from '../filter/arrange.ts';
import { forEachChordBlock } from '../filter/chord-blocks.ts';
import { frameNeighborhoods } from '../filter/gaps.ts';
import { Neighbors } from '../filter/neighbors.ts';
import { Settler } from './settler.ts';
import { rowsWithin } from './within.ts';

/** Rows per batch. Small, so that a callback that throws stops the search early. */
const BATCH_ROWS = 1024;

type PairSink = (lower: number, higher: number) => void;

async function searchLists(space: Space, radius: number, add: PairSink, call: Call): Promise<void> {
  const all = identity(space.size);
  const index = await Neighbors.of(space, all, call.at(0), radius);
  const settler = new Settler(index);
  const sink = (row: number, found: number[]): void => {
    for (const other of found) if (row < other) add(row, other);
  };
  const balls = { groups: all, count: 64, radius: () => radius, sink };
  const batchRows = Math.max(BATCH_ROWS, space.size >> 6);
  for (let top = 0; top < space.size; top += batchRows) {
    const stage = call.items(top, space.size, batchRows);
    await rowsWithin(space, index, settler, all.subarray(top, top + batchRows), balls, stage);
  }
  index.release();
}

async function compareAll(space: Space, radius: number, add: PairSink, call: Call): Promise<void> {
  const { quantizer, vectors } = await frameNeighborhoods(space, call, radius);
  const points = await quantizer.pack(vectors, call);
  const chord = quantizer.toChord(radius);
  const doneAt = (row: number): number => 1 - Math.max(0, 1 - row / space.size) ** 2;
  for (let top = 0; top < space.size; top += BATCH_ROWS) {
    await forEachChordBlock(
      slicePacked(points, top, BATCH_ROWS),
      slicePacked(points, top, space.size),
      call.part(doneAt(top), doneAt(top + BATCH_ROWS)),
      (row, start, squares) => {
        const a = top + row;
        const limit = quantizer.squareLimit(chord, points.slack[a]);
        for (let i = Math.max(0, row + 1 - start); i < squares.length; i++) {
          if (squares[i] > limit) continue;
          if (space.length(a, top + start + i) <= radius) add(a, top + start + i);
        }
      },
    );
  }
}

/** Gives `add` each pair of rows within `radius`, boundary included. */
export function pairsWithin(space: Space, radius: number, add: PairSink, call: Call): Promise<void> {
  const { fold } = space.geometry;
  const byLists = fold === GIVEN || boxesHelp(space.size, space.vectors.width, fold);
  return (byLists ? searchLists : compareAll)(space, radius, add, call);
}
