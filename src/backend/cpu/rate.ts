import program from '../../../assembly/programs/assign.ts?wasm';
import { Machine } from './machine.ts';

const [DIMENSIONS, CENTERS, TIMES] = [32, 256, 512];
/** The engine compiles hot code again, in the background, so the best of a few turns counts. */
const TURNS = 16;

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
  for (let turn = 0; turn < TURNS; turn++) {
    const start = performance.now();
    code.scanRepeatedly(TIMES);
    least = Math.min(least, performance.now() - start);
  }
  machine.close();
  // A browser's clock may be too coarse to see a turn.
  known = (2 * TIMES * CENTERS * DIMENSIONS) / Math.max(0.1, least);
  return known;
}
