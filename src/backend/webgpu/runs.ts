// Batches several k-means runs over the same few points into one job that can fill a GPU. Each run has its own copy of
// the points and its own range of labels, and all share each pass's dispatches and read-back.

import type { Summands } from '../../base/exact-sums.ts';
import { PAIR } from '../../base/kernel-constants.ts';
import type { Progress } from '../../base/progress.ts';
import { type Assigner, type Assignment, LANES, offsetOf, padded, type Rows, UNCLEAR } from '../contract.ts';
import { assigner } from './assigner.ts';
import type { Session } from './session.ts';

/** One `Assigner` for each run. A pass starts once every run has asked for it or has been released. */
export function assigners(
  session: Session,
  rows: Rows,
  mostCenters: number,
  summands: Summands,
  count: number,
): Omit<Assigner, 'squaredChords'>[] {
  const { size, dimensions } = rows;
  const [runSize, runLabels] = [padded(size), padded(mostCenters)];
  const sumsEach = summands.width * summands.places;
  /**
   * Repeats an array once per run. Padding rows repeat the first row, with 0 copies so that they add nothing to sums.
   */
  const stack = <T extends Summands['values'] | Int32Array>(values: T): T => {
    const each = (values.length / size) * runSize;
    const all = new (values.constructor as new (length: number) => T)(count * each);
    const first = values.subarray(0, values instanceof Int32Array ? 0 : values.length / size);
    for (let run = 0; run < count; run++) {
      all.set(values, run * each);
      for (let row = size; row < runSize; row++) all.set(first, run * each + row * first.length);
    }
    return all;
  };
  const all = assigner(
    session,
    { ...rows, size: count * runSize, values: stack(rows.values) },
    count * runLabels,
    {
      ...summands,
      values: stack(summands.values),
      copies: stack(summands.copies ?? new Int32Array(size).fill(1)),
    },
    { size: runSize, labels: runLabels },
  );
  const values = new Float32Array(count * runLabels * dimensions);
  const moved: number[] = [];
  const waiting: ((pass: Promise<Assignment>) => void)[] = [];
  let running = count;
  let progress: Progress;

  function passIfAllWait(): void {
    if (running === 0) all.release();
    else if (waiting.length === running) {
      all.relabel(Int32Array.from(moved.splice(0)));
      const pass = all.assign({ size: mostCenters, dimensions, values }, true, progress);
      for (const resolve of waiting.splice(0)) resolve(pass);
    }
  }

  return Array.from({ length: count }, (_, run) => {
    const [start, base] = [run * runSize, run * runLabels];
    const labels = new Int32Array(size).fill(-1);
    const own = (array: Int32Array): Int32Array => array.subarray(base, base + mostCenters);
    return {
      async assign(centers, _, stage) {
        values.set(centers.values, base * dimensions);
        // A run with fewer centres fills its spare slots with its first centre. A duplicate ties, so it never wins a
        // label.
        for (let center = centers.size; center < mostCenters; center++)
          for (let c = 0; c < dimensions; c++)
            values[offsetOf(base + center, dimensions) + c * LANES] = centers.values[c * LANES];
        progress = stage;
        const pass = await new Promise<Assignment>((resolve) => {
          waiting.push(resolve);
          passIfAllWait();
        });
        let changed = false;
        for (let point = 0; point < size; point++) {
          const label = Math.max(-1, (pass.labels as Int32Array)[start + point] - base);
          changed ||= label !== labels[point];
          labels[point] = label;
        }
        const closeCalls: number[] = [];
        for (let at = 0; at < pass.closeCalls.length; at += 3) {
          const [point, verdict] = [pass.closeCalls[at] - start, pass.closeCalls[at + 2]];
          const last = Math.max((-2 - verdict) / PAIR, (-2 - verdict) % PAIR);
          if (point >= 0 && point < size)
            closeCalls.push(point, labels[point], last < centers.size ? verdict : UNCLEAR);
        }
        return {
          changed,
          closeCalls: Int32Array.from(closeCalls),
          sums: pass.sums.subarray(base * sumsEach, (base + mostCenters) * sumsEach),
          counts: own(pass.counts),
          firsts: own(pass.firsts).map((first) => Math.min(size, first - start)),
          labels: labels.slice(),
        };
      },

      relabel(pairs) {
        for (let at = 0; at < pairs.length; at += 2) {
          labels[pairs[at]] = pairs[at + 1];
          moved.push(start + pairs[at], base + pairs[at + 1]);
        }
      },

      labels: async () => labels.slice(),

      release() {
        running--;
        passIfAllWait();
      },
    };
  });
}
