// What only timing can tell of a device. Trials rank zeros against zeros, which costs what real points do.
import assign from '../../../shaders/assign.wgsl';
import assignTiled from '../../../shaders/assign-tiled.wgsl';
import { LANES, noWork } from '../contract.ts';
import type { Hardware } from './hardware.ts';
import type { Kernel } from './kernel.ts';
import { BLOCK } from './scan.ts';
import { Session } from './session.ts';

/** Bytes of `Ranks` in shaders/lib/ranks.wgsl. */
export const RANKS_BYTES = 80;
/** Narrower points stay in a GPU's cache without tiles. */
const WIDE = 64;
const SLICES = 16;
/** A trial grows until it outlasts the noise of waiting. */
const [TRIAL_MS, MOST_REPEATS] = [16, 64];

export interface Speed {
  /** Coordinate pairs a millisecond, and the milliseconds of one read-back. */
  rate: number;
  wait: number;
}

async function rateOf(session: Session, kernel: Kernel, dimensions: number): Promise<number> {
  const quads = session.hardware.threads / SLICES;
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
    quads,
    dimensions,
    centers: LANES * stripes,
    slices: SLICES,
    firstStripe: 0,
    endStripe: stripes,
  };
  const cost = quads * stripes * BLOCK * dimensions;
  const step = {
    kernel,
    params,
    buffers,
    threads: quads,
    slices: SLICES,
    turns: 2 * each * dimensions,
    cost,
  };
  // The first dispatch also compiles.
  session.record(step);
  await session.finish();
  for (let repeats = 1; ; repeats *= 4) {
    const start = performance.now();
    for (let i = 0; i < repeats; i++) session.record(step);
    await session.finish();
    const elapsed = performance.now() - start;
    if (elapsed < TRIAL_MS && repeats < MOST_REPEATS) continue;
    session.free(...Object.values(buffers));
    return (repeats * cost) / Math.max(1, elapsed);
  }
}

/** Runs a trial in a session of its own, which counts as no call's work. */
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
    const rate = await rateOf(session, assign, 32);
    const start = performance.now();
    for (let i = 0; i < 4; i++) await session.read();
    return { rate, wait: (performance.now() - start) / 4 };
  });
}

/** The faster of a kernel's two shapes, which give the same answers. The first job worth it times them. */
export async function fasterOf(
  session: Session,
  [plain, tiled]: Kernel[],
  dimensions: number,
  cost: number,
): Promise<Kernel> {
  const { hardware } = session;
  if (dimensions < WIDE) return plain;
  const width = dimensions < 256 ? 128 : 512;
  if (!hardware.tiles.has(width) && cost > hardware.leastBudget / 2) {
    await session.finish();
    const wins = async (own: Session): Promise<boolean> =>
      (await rateOf(own, assignTiled, width)) > (await rateOf(own, assign, width));
    hardware.tiles.set(width, await trial(hardware, wins));
  }
  return hardware.tiles.get(width) ? tiled : plain;
}
