import kernel from '../../../shaders/grid-squares.wgsl';
import type { Progress } from '../../base/progress.ts';
import type { GridJob, GridTile } from '../contract.ts';
import { padded } from '../contract.ts';
import type { Step } from './recording.ts';
import type { Session } from './session.ts';

/** Tiles are batched into one read-back until they reach this many bytes, or a submit's budget. */
const BATCH_BYTES = 2 ** 25;

export async function gridSquares(
  session: Session,
  { words, pairs, tiles }: GridJob,
  progress: Progress,
): Promise<void> {
  const batch: { step: Step; bytes: number; take: GridTile['take'] }[] = [];
  let [done, bytesHeld, costHeld] = [0, 0, 0];
  const finish = async (): Promise<void> => {
    session.record(...batch.map(({ step }) => step));
    const read = await session.read(
      ...batch.map(({ step, bytes }): [GPUBuffer, number] => [step.buffers.squares, bytes]),
    );
    for (const [at, { step, take }] of batch.splice(0).entries()) {
      take(new Int32Array(read[at]));
      session.free(...Object.values(step.buffers));
      await progress.step(done / pairs);
    }
    bytesHeld = costHeld = 0;
  };
  for (const { queries, targets, take } of tiles) {
    const [height, width] = [queries.length / words, targets.length / words];
    const [quads, bytes, cost] = [padded(width) / 4, 4 * height * padded(width), 4 * words * height * width];
    const buffers = {
      queries: session.put('queries', queries),
      points: session.put('targets', targets),
      squares: session.allocate('squares', bytes),
    };
    const threads = quads * Math.ceil(height / 4);
    batch.push({
      step: { kernel, params: { height, quads, words }, buffers, threads, turns: words + 4, cost },
      bytes,
      take,
    });
    done += height * width;
    bytesHeld += bytes + queries.byteLength + targets.byteLength;
    costHeld += cost;
    if (bytesHeld >= BATCH_BYTES || costHeld >= session.hardware.budget) await finish();
  }
  if (batch.length > 0) await finish();
  session.work.pairs += pairs;
}
