/** `npm run bench [-- SUITE...]`: measures the suites, and rewrites their tables in docs/performance.md. */
import { readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { measureBatch } from './batch.ts';
import { chart } from './chart.ts';
import { byPeer, checkInNode, inChrome, inNode, installPeers, type Outcome } from './contestants.ts';
import { filesTable } from './files.ts';
import { type Job, SUITES, type Suite } from './jobs.ts';
import { BACKENDS, figuresOf, growthTable, peersTables, plainTable, type Row, timeOf } from './report.ts';
import { adapterName, seconds } from './words.ts';

const DOCS = join(import.meta.dirname, '../../docs');
const TABLES = { peers: peersTables, growth: growthTable, methods: plainTable, linkages: plainTable };

async function measureRow(job: Job, suite: Suite, software: boolean): Promise<Row> {
  const outcomes: Row['outcomes'] = {};
  const record = (name: string, outcome: Outcome): void => {
    outcomes[name] = outcome;
    console.log(
      `${job.title.padEnd(44)} ${name.padEnd(14)} ${figuresOf(outcome) ? `${seconds(timeOf(outcome))} s` : outcome}`,
    );
  };
  record('cpu', inNode(job, 'cpu'));
  record('webgpu', software && job.needsHardware ? 'not run' : inNode(job, 'webgpu'));
  if (suite === 'peers') {
    record('auto', inNode(job, 'auto'));
    for (const backend of BACKENDS) record(`chrome ${backend}`, await inChrome(job, backend));
    for (const [peer] of job.peers ?? []) record(peer, byPeer(job, peer));
  }
  const digests = new Set(Object.values(outcomes).flatMap((outcome) => figuresOf(outcome)?.digest ?? []));
  if (digests.size !== 1) throw new Error(`${job.title} has ${digests.size} different answers`);
  return { job, outcomes };
}

function machineOf(rows: Row[]): string {
  const facts = new Set([
    `${cpus().length} cores of ${cpus()[0].model.trim()}, Node ${process.versions.node}`,
  ]);
  for (const [name, outcome] of rows.flatMap(({ outcomes }) => Object.entries(outcomes))) {
    if (typeof outcome !== 'object') continue;
    if (outcome.adapter)
      facts.add(
        `WebGPU in ${name.startsWith('chrome') ? 'Chrome' : 'Node'}: ${adapterName(outcome.adapter)}`,
      );
    if (outcome.version) facts.add(`${name} ${outcome.version}`);
  }
  return `Measured on ${[...facts].join('. ')}.`;
}

function rewrite(suite: string, text: string): void {
  const path = join(DOCS, 'performance.md');
  const section = new RegExp(`(?<=<!-- ${suite} -->\n).*(?=<!-- /${suite} -->)`, 's');
  writeFileSync(
    path,
    readFileSync(path, 'utf8').replace(section, () => `${text}\n`),
  );
}

const asked =
  process.argv.length > 2 ? process.argv.slice(2) : ['check', ...Object.keys(TABLES), 'files', 'batch'];
for (const name of asked) {
  if (name === 'check') {
    const { count, wrong } = checkInNode();
    if (wrong.length > 0) throw new Error(`these differ from the reference: ${wrong.join('; ')}`);
    console.log(`${count} checks against the reference pass on both backends`);
    continue;
  }
  if (name === 'files') {
    const table = filesTable(join(DOCS, '../dist/cli.js'));
    console.log(table);
    rewrite(name, `${table}\n\n${machineOf([])}`);
    continue;
  }
  if (name === 'batch') {
    const table = measureBatch();
    console.log(table);
    rewrite(name, table);
    continue;
  }
  if (!(name in TABLES))
    throw new Error(
      `there is no suite "${name}"; there are check, files, batch, ${Object.keys(TABLES).join(', ')}`,
    );
  const suite = name as keyof typeof TABLES;
  if (suite === 'peers') installPeers();
  const rows: Row[] = [];
  const software = (): boolean => figuresOf(rows[0]?.outcomes.webgpu)?.adapter?.software ?? false;
  for (const job of SUITES[suite]) rows.push(await measureRow(job, suite, software()));
  rewrite(suite, `${TABLES[suite](rows)}\n\n${machineOf(rows)}`);
  if (suite !== 'peers') continue;
  writeFileSync(
    join(DOCS, 'performance.svg'),
    chart(rows, `forel, WebGPU ${software() ? 'in software' : 'on a GPU'}`),
  );
}
