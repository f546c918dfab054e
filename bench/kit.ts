/**
 * The benchmark in Node, with Dawn. Alone, it checks every method against the reference and then times the suites
 * given, by default "gpu" and "backends", so that a few minutes on a GPU give both correctness and figures.
 */
import { parseArgs } from 'node:util';
import { type ContextOptions, createContext } from '../src/index.ts';
import { checkAll } from './check.ts';
import { hostTime } from './host-time.ts';
import { jobTitled, SUITES, type Suite } from './jobs.ts';
import { type Figures, measure } from './measure.ts';
import { adapterName, seconds } from './words.ts';
import { WORKLOADS } from './workloads.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    backends: { type: 'string', default: 'cpu,webgpu,auto' },
    threads: { type: 'string' },
    only: { type: 'string', default: '' },
    'no-check': { type: 'boolean' },
    'host-time': { type: 'boolean' },
    // For the full benchmark, which runs each in a process of its own and reads JSON.
    job: { type: 'string' },
    check: { type: 'boolean' },
  },
});
const backends = values.backends.split(',') as ContextOptions['backend'][];
const gpu = backends.some((backend) => backend !== 'cpu') ? (await import('webgpu')).create([]) : undefined;
// Dawn aborts the process if this object is collected while a device lives.
Object.assign(globalThis, { gpu });

const threads = values.threads ? Number(values.threads) : undefined;
const profile = values['host-time'] ? hostTime : undefined;

async function check(): Promise<{ count: number; wrong: string[] }> {
  const contexts = await Promise.all(
    (['cpu', 'webgpu'] as const).map((backend) => createContext({ backend, gpu })),
  );
  const outcome = await checkAll(contexts);
  for (const context of contexts) context.destroy();
  return outcome;
}

function line(figures: Figures, dimensions: number): string {
  const { coldMs, warmMs, hostMs, pairs = 0, readBacks, peakBytes = 0 } = figures;
  // Over the whole call, so a kernel's own rate is at least this.
  const rate = ((pairs * dimensions * 1000) / (warmMs ?? coldMs)).toExponential(1);
  const work = `${pairs.toExponential(2)} pairs, ${rate} coordinate pairs a second, ${readBacks} read-backs, ${Math.ceil(peakBytes / 1e6)} MB`;
  return `cold ${seconds(coldMs)} s, warm ${seconds(warmMs)} s, host ${seconds(hostMs)} s, ${work}`;
}

async function timeSuites(suites: Suite[]): Promise<void> {
  const jobs = new Map(suites.flatMap((suite) => SUITES[suite]).map((job) => [job.title, job]));
  const adapters = new Set<string>();
  for (const job of [...jobs.values()].filter(({ title }) => new RegExp(values.only).test(title))) {
    const { dimensions } = WORKLOADS[job.workload](1);
    const digests = new Set<string | undefined>();
    for (const backend of backends) {
      const figures = await measure(job, { backend, gpu, threads }, profile);
      if (figures.adapter) adapters.add(adapterName(figures.adapter));
      if (digests.add(figures.digest).size > 1) process.exitCode = 1;
      console.log(
        `${job.title.padEnd(44)} ${backend?.padEnd(7)} ${line(figures, dimensions)}${digests.size > 1 ? ', DIFFERS' : ''}`,
      );
    }
  }
  console.log(`Adapter: ${[...adapters].join('; ') || 'none'}`);
}

if (values.check) console.log(JSON.stringify(await check()));
else if (values.job) {
  const figures = await measure(jobTitled(values.job), { backend: backends[0], gpu, threads }, profile);
  console.log(JSON.stringify({ ...figures, residentBytes: process.resourceUsage().maxRSS * 1024 }));
} else {
  if (!values['no-check']) {
    const { count, wrong } = await check();
    console.log(
      `${count} checks against the reference on each backend; wrong: ${wrong.join('; ') || 'none'}`,
    );
    if (wrong.length > 0) process.exitCode = 1;
  }
  await timeSuites(positionals.length > 0 ? (positionals as Suite[]) : ['gpu', 'backends']);
}
