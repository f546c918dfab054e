import program from '../../../assembly/programs/spheres.ts?wasm';
import { LANES, leavesOf, padded, type SphereField, type SphereMover } from '../contract.ts';
import type { Machine } from './machine.ts';

/** The CPU's `SphereMover`. It has no read-back to save, so it guesses no moves: each `advance` makes just one. */
export function spheres(machine: Machine, field: SphereField): SphereMover {
  const { points, boxes, radius } = field;
  const { size, dimensions } = points;
  const { memory } = machine;
  const boxesAt = boxes ? machine.put(boxes) : 0;
  let pointsAt = 0;
  const [owners, centerAt, log] = [4 * padded(size), 4 * LANES * dimensions, 4 * size + 4].map((bytes) =>
    machine.allocate(bytes),
  );
  const leaves = leavesOf(field);

  return {
    async advance({ sphere, center: exact, shift }, _, progress) {
      pointsAt ||= await machine.upload(points.values, progress);
      const code = await machine.load<'markSphere'>(program);
      const center = new Float32Array(exact);
      const strided = new Float32Array(memory.buffer, centerAt, LANES * dimensions);
      let squares = 0;
      for (let c = 0; c < dimensions; c++) {
        strided[c * LANES] = center[c];
        squares += center[c] ** 2;
      }
      const band = field.bandBase + field.bandScale * Math.sqrt(squares);
      // A point can enter or leave only if its distance from the surface is at most the length of the last move.
      const shell = 1.01 * Math.max(0, shift) + 3 * band;
      const core = shift < 0 ? 0 : Math.max(0, radius - shell);
      const count = code.markSphere(
        pointsAt,
        size,
        dimensions,
        boxesAt,
        leaves,
        owners,
        sphere,
        centerAt,
        radius,
        band,
        radius + shell,
        core,
        log,
      );
      const written = new Int32Array(memory.buffer, log, count + 1);
      machine.work.pairs += LANES * written[0];
      return [{ sphere, center, band, events: written.slice(1) }];
    },
    correct(pairs) {
      const view = new Int32Array(memory.buffer, owners, size);
      for (let at = 0; at < pairs.length; at += 2) view[pairs[at]] = pairs[at + 1];
    },
    release: () => machine.free(pointsAt, boxesAt, owners, centerAt, log),
  };
}
