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

// The workgroup size of the three sphere kernels.
const WORKGROUP = 64;
// `MeanShift` in shaders/lib/mean-shift.wgsl, in words: the offsets of `count`, `events` and `moves`; a `Move`'s size.
const COUNT_AT = 4;
const EVENTS_AT = 5;
const HEAD_WORDS = 9;
const MOVE_WORDS = 3;
// Indices of vectors in that shader's `track`: the mean, and the first move's centre.
const MEAN = 2;
const CENTERS = 3;
/** The most moves between two read-backs. */

const MOST_MOVES = 256;
/** The range of the limit on events at which a batch of moves stops. The log is read back up to that limit. */
const FEWEST_EVENTS = 2 ** 15;
const MOST_EVENTS = 2 ** 22;

function headOf({ sphere, cursor, mass, shift }: SpherePlace): Uint32Array {
  const head = new Uint32Array(HEAD_WORDS);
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
  return Array.from({ length: meanShift[COUNT_AT] }, (_, i) => {
    const at = HEAD_WORDS + MOVE_WORDS * i;
    const center = (CENTERS + i) * (dimensions + 1);
    return {
      sphere: meanShift[at],
      band: floats[at + 1],
      center: track.subarray(center, center + dimensions),
      events: events.subarray(
        meanShift[at + 2],
        i + 1 < meanShift[COUNT_AT] ? meanShift[at + MOVE_WORDS + 2] : meanShift[EVENTS_AT],
      ),
    };
  });
}

export function spheres(session: Session, field: SphereField): SphereMover {
  // Boxes are only an optimisation, so drop them if they exceed the device's limit on buffers.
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
    meanShift: session.allocate('mean shift', 4 * (HEAD_WORDS + MOVE_WORDS * MOST_MOVES)),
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
  // Leave a margin: columns are rounded up to a power of two, which can double a thread's loop, and it has other loops
  // too.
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
  // With boxes few tiles are listed, so launch few workgroups: idle ones are slow on a software adapter.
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
  // Here a load serves one pair only, which costs 8 times as much as in a blocked kernel. Boxes are assumed to skip 7
  // in 8.
  const moveCost = (field.boxes ? 1 : 8) * size * dimensions;
  // One workgroup sums a batch's events. Its loop is limited here for the whole batch, not through each step's `turns`.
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
        [own.meanShift, 4 * (HEAD_WORDS + MOVE_WORDS * repeats)],
        [own.track, vectorBytes * (CENTERS + repeats)],
        [own.events, 4 * mostEvents],
      );
      const meanShift = new Int32Array(head);
      if (meanShift[EVENTS_AT] > mostEvents)
        [events] = await session.read([own.events, 4 * meanShift[EVENTS_AT]]);
      mostEvents = Math.min(
        logLimit,
        Math.max(FEWEST_EVENTS, 4 * meanShift[EVENTS_AT], Math.floor(0.8 * mostEvents)),
      );
      return movesOf(meanShift, new Float32Array(track), new Int32Array(events), dimensions);
    },

    correct: (pairs) => scatter(session, own.owners, pairs),
    release: () => session.free(...Object.values(own), ...shards.map((shard) => shard.buffer)),
  };
}
