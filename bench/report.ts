import type { Outcome } from './contestants.ts';
import type { Figures } from './measure.ts';
import { BACKENDS, figuresOf, type Row, timeOf } from './rows.ts';
import { adapterName, seconds, table, times } from './words.ts';

function cell(outcome: Outcome | undefined, show: (figures: Figures) => string): string {
  return typeof outcome === 'object' ? show(outcome) : (outcome ?? '-');
}

const warm = (outcome: Outcome | undefined): string => cell(outcome, (figures) => seconds(timeOf(figures)));
const both = (outcome: Outcome | undefined): string =>
  cell(outcome, ({ coldMs, warmMs }) => `${seconds(coldMs)} / ${seconds(warmMs)}`);
const memory = (outcome: Outcome | undefined): string =>
  cell(outcome, ({ residentBytes = 0 }) => (residentBytes / 1e6).toFixed(0));
const ratio = (a: number, b: number): string => (Number.isNaN(a / b) ? '-' : times(a / b));

/** How much greater our k-means' inertia is than the peer's, where the peer reports one. */
function excessInertia(own: Outcome | undefined, theirs: Outcome | undefined): string {
  const excess = 100 * (Number(figuresOf(own)?.inertia) / Number(figuresOf(theirs)?.inertia) - 1);
  return Number.isNaN(excess) ? '' : ` (inertia ${excess > 0 ? '+' : ''}${excess.toFixed(2)}%)`;
}

export function peersTable(rows: Row[]): string {
  return table(
    ['Job', 'Seconds', 'MB', 'Speed against the peer'],
    rows.map(({ job, outcomes: { cpu, ...others } }) => [
      job.title,
      warm(cpu),
      memory(cpu),
      job.peers
        .map(
          (peer) =>
            `${cell(others[peer], (theirs) => ratio(timeOf(theirs), timeOf(cpu)))} ${peer}${excessInertia(cpu, others[peer])}`,
        )
        .join(', '),
    ]),
  );
}

/** Seconds of the first call and of later ones, on each backend in Node and in Chrome. */
export function backendsTable(rows: Row[]): string {
  return table(
    [
      'Job',
      'Node CPU',
      'Node WebGPU',
      'Chrome CPU',
      'Chrome WebGPU',
      "Node `'auto'`",
      'Read-backs',
      'Pairs / n²',
    ],
    rows.map(({ job, outcomes }) => [
      job.title,
      ...[...BACKENDS, 'chrome cpu', 'chrome webgpu'].map((name) => both(outcomes[name])),
      warm(outcomes.auto),
      cell(outcomes.webgpu, ({ readBacks }) => String(readBacks)),
      cell(outcomes.webgpu, ({ pairs = 0 }) => (pairs / job.size ** 2).toPrecision(2)),
    ]),
  );
}

/**
 * The serial share is the calling thread's busy time over the time on one thread, and the gain on 8 cores follows from it
 * by Amdahl's law. A stall is the longest wait of a timer during the call.
 */
export function threadsTable(rows: Row[]): string {
  return table(
    [
      'Job',
      'Seconds, one thread / all',
      'Gain',
      'Against the peer',
      'Serial share',
      'Gain on 8 cores (estimate)',
      'MB, one / eight',
      'Longest stall, ms',
    ],
    rows.map(({ job, outcomes }) => {
      const [one, all] = [outcomes['threads 1'], outcomes.cpu];
      const serial = Math.min(1, Number(figuresOf(all)?.busyMs) / timeOf(one));
      const [peer] = job.peers;
      return [
        job.title,
        `${warm(one)} / ${warm(all)}`,
        ratio(timeOf(one), timeOf(all)),
        peer ? `${(timeOf(outcomes[peer]) / timeOf(all)).toFixed(2)}x ${peer}` : '',
        `${(100 * serial).toFixed(0)}%`,
        ratio(1, serial + (1 - serial) / 8),
        `${memory(one)} / ${memory(outcomes['threads 8'])}`,
        [one, all].map((outcome) => cell(outcome, ({ stallMs = 0 }) => stallMs.toFixed(0))).join(' / '),
      ];
    }),
  );
}

export function hostTable(rows: Row[]): string {
  return table(
    ['Job', 'Host seconds', 'Read-backs', 'CPU / host'],
    rows.map(({ job, outcomes: { cpu, webgpu } }) => [
      job.title,
      cell(webgpu, ({ hostMs }) => seconds(hostMs)),
      cell(webgpu, ({ readBacks }) => String(readBacks)),
      ratio(timeOf(cpu), Number(figuresOf(webgpu)?.hostMs)),
    ]),
  );
}

const inPairs = (rows: Row[]): Row[][] => rows.flatMap((second, i) => (i % 2 ? [[rows[i - 1], second]] : []));

/** Rows come in pairs, the ordinary job first. */
export function cliffsTable(rows: Row[]): string {
  return table(
    ['Job', 'Against', 'CPU seconds', 'Takes', 'WebGPU seconds', 'Takes'],
    inPairs(rows).map(([ordinary, hard]) => [
      hard.job.title,
      ordinary.job.name === hard.job.name ? ordinary.job.workload : ordinary.job.method,
      ...BACKENDS.flatMap((backend) => {
        const [a, b] = [ordinary.outcomes[backend], hard.outcomes[backend]];
        return [`${warm(b)} / ${warm(a)}`, ratio(timeOf(b), timeOf(a))];
      }),
    ]),
  );
}

/** Rows come in pairs, the smaller first. */
export function growthTable(rows: Row[]): string {
  return table(
    [
      'Job',
      'Points',
      'CPU seconds',
      'Time grows',
      'Memory grows',
      'WebGPU seconds',
      'Time grows',
      'Memory grows',
    ],
    inPairs(rows).map(([small, large]) => [
      `${small.job.name}; ${small.job.workload}`,
      [small, large].map(({ job }) => job.size.toLocaleString('en')).join(' to '),
      ...BACKENDS.flatMap((backend) => {
        const [a, b] = [small.outcomes[backend], large.outcomes[backend]];
        const [before, after] = [a, b].map((outcome) => figuresOf(outcome)?.residentBytes ?? Number.NaN);
        return [`${warm(a)} to ${warm(b)}`, ratio(timeOf(b), timeOf(a)), ratio(after, before)];
      }),
    ]),
  );
}

export function plainTable(rows: Row[]): string {
  return table(
    ['Job', 'CPU seconds', 'MB', 'WebGPU seconds', 'MB', 'Read-backs', 'Iterations'],
    rows.map(({ job, outcomes }) => [
      job.title,
      ...BACKENDS.flatMap((backend) => [warm(outcomes[backend]), memory(outcomes[backend])]),
      cell(outcomes.webgpu, ({ readBacks }) => String(readBacks)),
      cell(outcomes.cpu, ({ iterations }) => String(iterations ?? '')),
    ]),
  );
}

/** The adapters and the peers' versions that these rows were measured with. */
export function factsOf(rows: Row[]): Set<string> {
  const facts = new Set<string>();
  for (const [name, outcome] of rows.flatMap(({ outcomes }) => Object.entries(outcomes))) {
    if (typeof outcome !== 'object') continue;
    const host = name.startsWith('chrome') ? 'Chrome' : 'Node';
    if (outcome.adapter) facts.add(`WebGPU in ${host}: ${adapterName(outcome.adapter)}`);
    if (outcome.version) facts.add(`${name} ${outcome.version}`);
  }
  return facts;
}
