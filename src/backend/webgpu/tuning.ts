// Times a device: its speed, and which shape of kernel is faster. Trials run on zeros, which cost as much as real
// points.
import assign from '../../../shaders/assign.wgsl';
import assignTiled from '../../../shaders/assign-tiled.wgsl';
import { LANES, noWork, type Speed } from '../contract.ts';
import type { Hardware } from './hardware.ts';
import type { Kernel } from './kernel.ts';
import { BLOCK } from './scan.ts';
import { Session } from './session.ts';

/** Bytes of `Ranks` in shaders/lib/ranks.wgsl. */
export const RANKS_BYTES = 80;
/** The fewest dimensions at which the tiled kernels are tried. Narrower points stay in a GPU's cache anyway. */
const TILED_DIMENSIONS = 64;
const SLICES = 16;
/** A trial's work grows until it takes this long, so that the noise of waiting matters little. */
const TRIAL_MS = 16;
/** A trial also stops growing at this many dispatches. */
const MOST_REPEATS = 64;
/** The most quads that a trial starts with, so that it is short on a weak chip too. */
const FIRST_QUADS = 256;

async function speedOf(session: Session, kernel: Kernel, dimensions: number): Promise<Omit<Speed, 'wait'>> {
  const { hardware } = session;
  const quads = hardware.threads / SLICES;
  const each = 512 / dimensions;
  const stripes = SLICES * each;
  const buffers = {
    queries: session.allocate('trial', 16 * quads * dimensions),
    points: session.allocate('trial', 4 * LANES * stripes * dimensions),
    ranks: session.allocate('trial', RANKS_BYTES * quads * SLICES),
  };
  const params = {
    firstQuad: 0,
    start: 0,
    runSize: 1,
    runLabels: 0,
    dimensions,
    centers: LANES * stripes,
    slices: SLICES,
    firstStripe: 0,
    endStripe: stripes,
  };
  const costOf = (share: number): number => share * quads * stripes * BLOCK * dimensions;
  /** Times `share` times the work that fills the GPU. Returns milliseconds, less the latency. */
  const time = async (share: number): Promise<number> => {
    const part = Math.min(1, share);
    const threads = part * quads;
    const step = {
      kernel,
      params: { ...params, quads: threads },
      buffers,
      threads,
      slices: SLICES,
      turns: 2 * each * dimensions,
      cost: costOf(part),
    };
    const start = performance.now();
    for (let i = 0; i < share; i++) session.record(step);
    await session.finish();
    return performance.now() - start - (hardware.latency ?? 0);
  };
  let share = Math.min(1, FIRST_QUADS / quads);
  // The first dispatch also compiles.
  const first = await time(share);
  let elapsed = await time(share);
  const compile = Math.max(0, first - elapsed);
  while (elapsed < TRIAL_MS + (hardware.latency ?? 0) && share < MOST_REPEATS) {
    share *= 4;
    elapsed = await time(share);
  }
  session.free(...Object.values(buffers));
  return { rate: costOf(share) / Math.max(1, elapsed), compile };
}

/** Runs a trial in a separate session, so that it does not count in the context's `work`. */
async function trial<T>(hardware: Hardware, body: (session: Session) => Promise<T>): Promise<T> {
  const session = new Session(hardware, noWork());
  try {
    return await body(session);
  } finally {
    session.close();
  }
}

export function measureSpeed(hardware: Hardware): Promise<Speed> {
  return trial(hardware, async (session) => {
    const speed = await speedOf(session, assign, 32);
    const start = performance.now();
    for (let i = 0; i < 4; i++) await session.read();
    return { ...speed, wait: (performance.now() - start) / 4 };
  });
}

/** The faster of a kernel's plain and tiled shapes, which give the same answers. The first large job times them. */
export async function fasterOf(
  session: Session,
  [plain, tiled]: Kernel[],
  dimensions: number,
  cost: number,
): Promise<Kernel> {
  const { hardware } = session;
  if (dimensions < TILED_DIMENSIONS) return plain;
  const width = dimensions < 256 ? 128 : 512;
  if (!hardware.tiles.has(width) && cost > hardware.usualBudget / 2) {
    await session.finish();
    const wins = async (own: Session): Promise<boolean> =>
      (await speedOf(own, assignTiled, width)).rate > (await speedOf(own, assign, width)).rate;
    hardware.tiles.set(width, await trial(hardware, wins));
  }
  return hardware.tiles.get(width) ? tiled : plain;
}
