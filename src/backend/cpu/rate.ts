import { Machine } from './machine.ts';

const [DIMENSIONS, CENTERS, TIMES] = [32, 256, 512];
/** The engine compiles hot code again, in the background, so the best of a few turns counts. */
const TURNS = 16;

let known: number | undefined;

/** The coordinate pairs that the CPU compares in a millisecond, timed on first use. */
export async function cpuRate(): Promise<number> {
  if (known) return known;
  const machine = await Machine.start();
  const { code } = machine;
  const [zeros, squares] = [4 * CENTERS * DIMENSIONS, 8 * CENTERS].map((bytes) => machine.allocate(bytes));
  code.setRows(zeros, DIMENSIONS, zeros);
  code.setPoints(zeros, 1, zeros, zeros, 0, 0, 0);
  code.setCenters(zeros, zeros, CENTERS, squares);
  let least = Infinity;
  for (let turn = 0; turn < TURNS; turn++) {
    const start = performance.now();
    code.rankRepeatedly(TIMES);
    least = Math.min(least, performance.now() - start);
  }
  machine.close();
  // A browser's clock may be too coarse to see a turn.
  known = (2 * TIMES * CENTERS * DIMENSIONS) / Math.max(0.1, least);
  return known;
}
