import type { Pace } from '../../call/pace.ts';
import { ForelError } from '../../errors.ts';
import { boxesHelp } from '../../filter/arrange.ts';
import { forEachChordBlock } from '../../filter/chord-blocks.ts';
import { Frame } from '../../filter/frame.ts';
import { Neighbors } from '../../filter/neighbors.ts';
import { slicePacked } from '../../packed.ts';
import { part, type Run } from '../../run.ts';
import { Settler } from '../../settle/settler.ts';
import { rowsWithin } from '../../settle/within.ts';
import type { Lengths } from '../../space/condensed.ts';
import type { Space } from '../../space/space.ts';
import { identity } from '../../structures/arrays.ts';

const MAX_PAIRS = 5_000_000;
/** Rows a turn, few enough that a refusal comes soon after the limit is passed. */
const TURN = 1024;

/** For each row, the other rows within a threshold of it. */
export type Graph = number[][];

class Pairs {
  readonly graph: Graph;
  private readonly threshold: number;
  private count = 0;

  constructor(size: number, threshold: number) {
    this.graph = Array.from({ length: size }, () => []);
    this.threshold = threshold;
  }

  add(a: number, b: number): void {
    if (++this.count > MAX_PAIRS) {
      throw new ForelError(
        'too-large',
        `the pairs of rows within ${this.threshold} pass the limit of ${MAX_PAIRS} for overlap; lower the threshold`,
      );
    }
    this.graph[a].push(b);
    this.graph[b].push(a);
  }
}

async function searchBoxes(space: Space, threshold: number, pairs: Pairs, run: Run): Promise<void> {
  const all = identity(space.size);
  const index = await Neighbors.of(new Frame(space), space.vectors, all, part(run, 0, 0));
  const settler = new Settler(index);
  const sink = (row: number, found: number[]): void => {
    for (const other of found) if (row < other) pairs.add(row, other);
  };
  const balls = { groups: all, count: 64, radius: () => threshold, sink };
  const turn = Math.max(TURN, space.size >> 6);
  for (let top = 0; top < space.size; top += turn) {
    const stage = part(run, top / space.size, Math.min(1, (top + turn) / space.size));
    await rowsWithin(space, index, settler, all.subarray(top, top + turn), balls, stage);
  }
  index.release();
}

async function compareAll(space: Space, threshold: number, pairs: Pairs, run: Run): Promise<void> {
  const frame = new Frame(space);
  const points = frame.pack(space.vectors);
  const chord = frame.toChord(threshold);
  const doneAt = (row: number): number => 1 - Math.max(0, 1 - row / space.size) ** 2;
  for (let top = 0; top < space.size; top += TURN) {
    await forEachChordBlock(
      slicePacked(points, top, TURN),
      slicePacked(points, top, space.size),
      part(run, doneAt(top), doneAt(top + TURN)),
      (row, start, squares) => {
        const a = top + row;
        const limit = frame.squareLimit(chord, points.slack[a]);
        for (let i = Math.max(0, row + 1 - start); i < squares.length; i++) {
          if (squares[i] > limit) continue;
          if (space.length(a, top + start + i) <= threshold) pairs.add(a, top + start + i);
        }
      },
    );
  }
}

export async function graphOfSpace(space: Space, threshold: number, run: Run): Promise<Graph> {
  const pairs = new Pairs(space.size, threshold);
  await (boxesHelp(space.size, space.vectors.width) ? searchBoxes : compareAll)(space, threshold, pairs, run);
  return pairs.graph;
}

export async function graphOfLengths(lengths: Lengths, threshold: number, pace: Pace): Promise<Graph> {
  const pairs = new Pairs(lengths.size, threshold);
  for (let a = 0; a < lengths.size; a++) {
    for (let b = a + 1; b < lengths.size; b++) if (lengths.length(a, b) <= threshold) pairs.add(a, b);
    if (pace.due) await pace.step(1 - (1 - a / lengths.size) ** 2);
  }
  return pairs.graph;
}

/** Drops the pairs past a lower threshold. */
export async function narrow(graph: Graph, lengths: Lengths, threshold: number, pace: Pace): Promise<void> {
  for (let a = 0; a < graph.length; a++) {
    graph[a] = graph[a].filter((b) => lengths.length(a, b) <= threshold);
    if (a % 64 === 0 && pace.due) await pace.step();
  }
}
