/** The host's share of a call, from V8's sampling profiler. It needs no GPU, as waiting is left out. */
import type { Profiler } from 'node:inspector';
import { Session } from 'node:inspector/promises';

/** Samples are a millisecond apart. After a longer gap, the thread was not running. */
const LONGEST_GAP = 1500;

/** The nodes that are this bundle's code, or a built-in that it called. Dawn's functions have no names. */
function ownNodes(nodes: Profiler.ProfileNode[]): Set<number> {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const own = new Set<number>();
  const visit = (
    { id, callFrame: { url, functionName }, children = [] }: Profiler.ProfileNode,
    called: boolean,
  ): void => {
    if (url === '' ? called && functionName !== '' : !/^node:|node_modules/.test(url)) own.add(id);
    for (const child of children) visit(byId.get(child) as Profiler.ProfileNode, own.has(id));
  };
  visit(nodes[0], false);
  return own;
}

/** The milliseconds of `call` that are spent in our own code: not waiting, collecting garbage or in the driver. */
export async function hostTime(call: () => unknown): Promise<number> {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.start');
  await call();
  const { nodes, samples = [], timeDeltas = [] } = (await session.post('Profiler.stop')).profile;
  session.disconnect();
  const own = ownNodes(nodes);
  // A sample stands for the time until the next.
  return (
    samples.reduce(
      (sum, id, i) => sum + (own.has(id) ? Math.min(LONGEST_GAP, timeDeltas[i + 1] ?? 0) : 0),
      0,
    ) / 1000
  );
}
