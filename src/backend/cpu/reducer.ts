import { LANES, type Packed, padded, type Reducer, sumChunk, type TermLaw } from '../contract.ts';
import type { Machine } from './machine.ts';

export function reducer(machine: Machine, points: Packed, near: Float32Array, law: TermLaw): Reducer {
  const { size, dimensions } = points;
  const [pointsAt, nearAt] = [machine.put(points.values), machine.put(near)];
  return {
    async reduce(sources, weights, ends) {
      const bytes = 4 * ends.length * padded(size);
      const given = [machine.put(sources.values), machine.put(weights), machine.put(ends)];
      const out = machine.allocate(bytes);
      machine.code.setLaw(law.curve, law.scale, law.mode, law.exponent);
      machine.code.reduce(
        pointsAt,
        padded(size) / LANES,
        dimensions,
        sumChunk(dimensions),
        nearAt,
        ...given,
        ends.length,
        out,
      );
      machine.work.pairs += sources.size * size;
      const sums = new Float32Array(machine.code.memory.buffer, out, bytes / 4);
      machine.free(...given, out);
      return sums;
    },
    release: () => machine.free(pointsAt, nearAt),
  };
}
