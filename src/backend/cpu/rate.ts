import program from '../../../assembly/programs/assign.ts?wasm';
import { Machine } from './machine.ts';

// One trial compares two points of `DIMENSIONS` coordinates with `CENTERS` centres, `REPEATS` times.
const DIMENSIONS = 32;
const CENTERS = 256;
const REPEATS = 512;
/**
 * Timed trials, of which the quickest counts: the engine optimises hot code in the background, so early ones are slow.
 */
const TRIALS = 16;

let known: number | undefined;

/** The coordinate pairs that one thread compares in a millisecond, timed on first use. */
export async function cpuRate(): Promise<number> {
  if (known) return known;
  const machine = new Machine();
  const code = await machine.load<'setRows' | 'setPoints' | 'setCenters' | 'scanRepeatedly'>(program);
  const [zeros, spare] = [DIMENSIONS, 1].map((words) => machine.allocate(4 * CENTERS * words));
  code.setRows(zeros, DIMENSIONS, zeros);
  code.setPoints(zeros, 1, zeros, spare, spare, 0, 0, 0, 0, 0);
  code.setCenters(zeros, zeros, CENTERS, spare, 1);
  let least = Infinity;
  for (let trial = 0; trial < TRIALS; trial++) {
    const start = performance.now();
    code.scanRepeatedly(REPEATS);
    least = Math.min(least, performance.now() - start);
  }
  machine.close();
  // A browser's clock may be too coarse to measure one trial.
  known = (2 * REPEATS * CENTERS * DIMENSIONS) / Math.max(0.1, least);
  return known;
}
