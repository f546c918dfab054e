import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findChrome } from '../src/cli/chrome/find.ts';
import { launchChrome } from '../src/cli/chrome/launch.ts';
import { servePage } from '../src/cli/chrome/server.ts';
import type { Job, Peer } from './jobs.ts';
import type { Figures } from './measure.ts';
import { type Cloud, WORKLOADS } from './workloads.ts';

/** Figures, or why there are none. */
export type Outcome = (Figures & { version?: string }) | 'missing' | 'too slow';

const LIMIT_SECONDS = 240;
const BUILT = import.meta.dirname;
const PEERS = join(BUILT, '../peers');

/** Runs a program that prints JSON last. A process of its own gives a true cold start and peak memory. */
function runForJson<T>(program: string, args: string[], limit = LIMIT_SECONDS): T | 'missing' | 'too slow' {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    encoding: 'utf8',
    timeout: 1000 * limit,
    // These pin NumPy to slower routines, or to fewer threads.
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(OPENBLAS|OMP)_/.test(name))),
  });
  if (status === 0) return JSON.parse(stdout.trim().split('\n').at(-1) ?? '');
  if ((error as NodeJS.ErrnoException | undefined)?.code === 'ETIMEDOUT') return 'too slow';
  console.error(error?.message ?? stderr.trim().split('\n').slice(-12).join('\n'));
  return 'missing';
}

export function inNode({ title }: Job, backend: string, ...flags: string[]): Outcome {
  const args = ['--job', title, '--backends', backend, ...flags];
  return runForJson(process.execPath, [join(BUILT, 'kit.mjs'), ...args]);
}

export function checkInNode(): { count: number; wrong: string[] } {
  const outcome = runForJson<{ count: number; wrong: string[] }>(
    process.execPath,
    [join(BUILT, 'kit.mjs'), '--check'],
    1800,
  );
  if (typeof outcome === 'string')
    throw new Error('the checks did not run; Dawn needs a Vulkan driver, or a GPU');
  return outcome;
}

export async function inChrome({ title }: Job, backend: string): Promise<Outcome> {
  const chrome = await findChrome();
  if (!chrome) return 'missing';
  const server = await servePage(BUILT);
  const browser = await launchChrome(chrome);
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    const call = `import('./page.mjs').then((page) => page.measureTitled(...${JSON.stringify([title, backend])}))`;
    const late = new Promise<Outcome>((resolve) =>
      setTimeout(resolve, 1000 * LIMIT_SECONDS, 'too slow').unref(),
    );
    return await Promise.race([page.evaluate(call) as Promise<Outcome>, late]);
  } finally {
    await browser.close();
    server.close();
  }
}

export function installPeers(): void {
  spawnSync('npm ci --silent', { cwd: PEERS, shell: true, stdio: 'inherit' });
}

export function byPeer(job: Job, peer: Peer): Outcome {
  if (['ml-kmeans', 'kmeans-wasm', 'umap-js', 'embedding-atlas'].includes(peer)) {
    return runForJson(process.execPath, [join(BUILT, 'peer.mjs'), peer, job.title]);
  }
  const points = WORKLOADS[job.workload](job.size);
  const { init, ...options } = job.options(points) as { init?: Cloud };
  const settings = JSON.stringify({ ...options, ...(init && { k: init.data.length / init.dimensions }) });
  return inPython<Figures>(points, (file) => [
    join(PEERS, 'peer.py'),
    peer,
    file,
    String(points.dimensions),
    job.method,
    settings,
  ]);
}

function inPython<T>(points: Cloud, argsFor: (file: string) => string[]): T | 'missing' | 'too slow' {
  const folder = mkdtempSync(join(tmpdir(), 'forel-bench-'));
  const file = join(folder, 'points');
  writeFileSync(file, new Float32Array(points.data));
  const outcome = runForJson<T>(process.env.PYTHON ?? 'python3', argsFor(file));
  rmSync(folder, { recursive: true });
  return outcome;
}

/** The labels of `recipes.py`, without k and for each count. There are none if Python lacks its packages. */
export function runRecipes(
  points: Cloud,
  settings: object,
): { found: number[]; withK: number[][] } | undefined {
  const outcome = inPython<{ found: number[]; withK: number[][] }>(points, (file) => [
    join(PEERS, 'recipes.py'),
    file,
    String(points.dimensions),
    JSON.stringify(settings),
  ]);
  return typeof outcome === 'string' ? undefined : outcome;
}
