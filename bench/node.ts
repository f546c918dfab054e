import { isDeepStrictEqual, parseArgs } from 'node:util';
import { create } from 'webgpu';
import { type Context, createContext } from '../src/index.ts';
import { type Call, JOBS } from './jobs.ts';
import { WORKLOADS } from './workloads.ts';

const { values } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    backends: { type: 'string', default: 'cpu,webgpu' },
    runs: { type: 'string', default: '3' },
  },
});

// Dawn aborts the process if this object is collected while a device lives.
const gpu = create([]);
Object.assign(globalThis, { gpu });

async function measure(call: Call, context: Context): Promise<{ answer: object; figures: string }> {
  const times: number[] = [];
  let answer = {};
  for (let run = 0; run <= Number(values.runs); run++) {
    Object.assign(context.work, { pairs: 0, readBacks: 0, peakBytes: 0 });
    const start = performance.now();
    answer = { ...(await call(context)), backend: undefined };
    times.push(performance.now() - start);
  }
  const [cold, ...warm] = times;
  const median = warm.sort((a, b) => a - b)[warm.length >> 1] ?? cold;
  const { pairs, readBacks, peakBytes } = context.work;
  const cells = [
    cold.toFixed(0),
    median.toFixed(1),
    pairs.toExponential(2),
    readBacks,
    (peakBytes / 1e6).toFixed(0),
    'iterations' in answer ? answer.iterations : '',
  ];
  return { answer, figures: cells.map((cell) => String(cell).padStart(11)).join('') };
}

const contexts: Context[] = [];
for (const backend of values.backends.split(',') as ('cpu' | 'webgpu')[]) {
  const context = await createContext(backend === 'cpu' ? { backend } : { backend, gpu });
  const { adapter } = context;
  if (adapter) console.log(`webgpu: ${adapter.name} (${adapter.software ? 'software' : 'hardware'})`);
  contexts.push(context);
}

const HEADS = ['first ms', 'warm ms', 'pairs', 'read-backs', 'peak MB', 'iterations'];
console.log(' '.repeat(48) + HEADS.map((head) => head.padStart(11)).join(''));
for (const job of JOBS) {
  const title = `${job.name}, ${job.workload}, ${job.size}`;
  if (!new RegExp(values.only).test(title)) continue;
  const call = await job.prepare(WORKLOADS[job.workload](job.size));
  let first: object | undefined;
  for (const context of contexts) {
    const { answer, figures } = await measure(call, context);
    first ??= answer;
    const equal = isDeepStrictEqual(answer, first);
    if (!equal) process.exitCode = 1;
    console.log(
      `${title.padEnd(40)}${context.backend.padEnd(8)}${figures}${equal ? '' : '  ANSWERS DIFFER'}`,
    );
  }
}
for (const context of contexts) context.destroy();
