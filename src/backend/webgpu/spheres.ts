import sphereMark from '../../../shaders/sphere-mark.wgsl';
import sphereStep from '../../../shaders/sphere-step.wgsl';
import sphereTiles from '../../../shaders/sphere-tiles.wgsl';
import { TILE } from '../../base/kernel-constants.ts';
import {
  LANES,
  leavesOf,
  type SphereField,
  type SphereMove,
  type SphereMover,
  type SpherePlace,
} from '../contract.ts';
import type { Step } from './recording.ts';
import { scatter } from './scatter.ts';
import type { Session } from './session.ts';
import { putShards } from './shards.ts';

// The layout of shaders/lib/move.wgsl, in words and in vectors.
const WORKGROUP = 64;
const [COUNT, EVENTS, HEAD, MOVE] = [4, 5, 9, 3];
const [MEAN, CENTERS] = [2, 3];

const MOST_MOVES = 256;
/** Events that a batch may log before it stops: at least and at most. The log is read back up to that mark. */
const [FEWEST_EVENTS, MOST_EVENTS] = [2 ** 15, 2 ** 22];

function headOf({ sphere, cursor, mass, shift }: SpherePlace): Uint32Array {
  const head = new Uint32Array(HEAD);
  head.set([sphere, cursor]);
  new Float32Array(head.buffer).set([mass, shift], 2);
  return head;
}

function movesOf(
  meanShift: Int32Array,
  track: Float32Array,
  events: Int32Array,
  dimensions: number,
): SphereMove[] {
  const floats = new Float32Array(meanShift.buffer);
  return Array.from({ length: meanShift[COUNT] }, (_, i) => {
    const at = HEAD + MOVE * i;
    const center = (CENTERS + i) * (dimensions + 1);
    return {
      sphere: meanShift[at],
      band: floats[at + 1],
      center: track.subarray(center, center + dimensions),
      events: events.subarray(
        meanShift[at + 2],
        i + 1 < meanShift[COUNT] ? meanShift[at + MOVE + 2] : meanShift[EVENTS],
      ),
    };
  });
}

export function spheres(session: Session, field: SphereField): SphereMover {
  // Boxes only save work, so do without those that pass the device's limit.
  if (field.boxes && field.boxes.byteLength > session.hardware.maxBytes) {
    return spheres(session, { ...field, boxes: undefined });
  }
  const { points, radius, bandBase, bandScale, globe } = field;
  const { size, dimensions } = points;
  const { hardware } = session;
  const shards = putShards(session, points);
  const tileCount = Math.ceil(size / TILE);
  const vectorBytes = 4 * (dimensions + 1);
  const logLimit = Math.min(MOST_EVENTS, 2 * size + FEWEST_EVENTS);
  const own = {
    meanShift: session.allocate('mean shift', 4 * (HEAD + MOVE * MOST_MOVES)),
    track: session.allocate('track', vectorBytes * (CENTERS + MOST_MOVES)),
    weights: session.put('weights', field.weights),
    seeds: session.put('seeds', field.seeds),
    boxes: session.put('boxes', field.boxes ?? new Float32Array(1)),
    owners: session.allocate('owners', 4 * size),
    tiles: session.allocate('tiles', 4 * tileCount),
    // One move logs each point at most once.
    events: session.allocate('events', 4 * (logLimit + size)),
  };
  if (globe) session.write(own.track, new Float32Array(globe.origin));
  // Threads take columns in powers of two, which can double their turns, and have other loops besides.
  const turns = hardware.maxTurns / 4;
  const params = {
    size,
    dimensions,
    radius,
    bandBase,
    bandScale,
    tileCount,
    firstNode: Math.ceil((leavesOf(field) * LANES) / TILE),
    mostInMove: Math.floor((WORKGROUP * turns) / (dimensions + 1)),
    mostSeeds: WORKGROUP * turns,
    globeRadius: globe?.radius ?? 0,
    globePower: globe ? globe.origin.reduce((power, x) => power - x * x, globe.radius ** 2) : 0,
  };
  // With boxes few tiles are listed, and idle workgroups cost a software adapter dearly.
  const fewest = Math.max(hardware.threads / 128, Math.ceil((tileCount * (dimensions + 1)) / turns));
  const groups = Math.min(tileCount, field.boxes ? fewest : 2 ** 15);
  const marks = shards.map(
    ({ start, size, buffer }): Step => ({
      kernel: sphereMark,
      params: { ...params, start, end: start + size },
      buffers: { ...own, points: buffer },
      threads: WORKGROUP * groups,
      turns: dimensions,
    }),
  );
  // A load that serves one pair costs as much as 8 pairs in a block. Boxes are trusted to spare only 7 in 8.
  const moveCost = (field.boxes ? 1 : 8) * size * dimensions;
  // One workgroup sums a batch's events. They are bounded here, for the whole batch, and not in each step's `turns`.
  const mostSummed = Math.floor((WORKGROUP * hardware.submitTurns) / (dimensions + 1));
  // The guessing kernel needs every point in one buffer.
  const mostMoves = shards.length > 1 ? 1 : MOST_MOVES;
  let mostEvents = logLimit;

  return {
    async advance(place, most) {
      const repeats = Math.min(most, mostMoves, Math.max(16, Math.floor(hardware.budget / moveCost)));
      session.write(own.meanShift, headOf(place));
      session.write(own.track, new Float32Array([...place.mean, 0, ...place.center]), MEAN * vectorBytes);
      const buffers = { ...own, points: shards[0].buffer };
      const steps = [
        {
          kernel: sphereStep,
          params: { ...params, mostEvents: Math.min(mostEvents, mostSummed) },
          buffers,
          threads: 1,
          turns: 3 * dimensions,
        },
        { kernel: sphereTiles, params, buffers, threads: tileCount, turns: field.boxes ? dimensions : 0 },
        marks[0],
      ];
      for (let move = 0; move < repeats; move++) session.record(...steps);
      session.record(...marks.slice(1));

      let [head, track, events] = await session.read(
        [own.meanShift, 4 * (HEAD + MOVE * repeats)],
        [own.track, vectorBytes * (CENTERS + repeats)],
        [own.events, 4 * mostEvents],
      );
      const meanShift = new Int32Array(head);
      if (meanShift[EVENTS] > mostEvents) [events] = await session.read([own.events, 4 * meanShift[EVENTS]]);
      mostEvents = Math.min(
        logLimit,
        Math.max(FEWEST_EVENTS, 4 * meanShift[EVENTS], Math.floor(0.8 * mostEvents)),
      );
      return movesOf(meanShift, new Float32Array(track), new Int32Array(events), dimensions);
    },

    correct: (pairs) => scatter(session, own.owners, pairs),
    release: () => session.free(...Object.values(own), ...shards.map((shard) => shard.buffer)),
  };
}
