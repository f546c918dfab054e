/** `npm run bench [-- SUITE... quality=FOLDER]`: measures the suites, and rewrites their tables in docs/performance.md. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { batchTable } from './batch.ts';
import { chart } from './chart.ts';
import { checkInNode, installPeers } from './contestants.ts';
import { filesTable } from './files.ts';
import { type Job, SUITES } from './jobs.ts';
import { qualityTable } from './quality.ts';
import { isRealFolder, realTable } from './real.ts';
import {
  cliffsTable,
  defaultsTable,
  factsOf,
  growthTable,
  hostTable,
  peersTables,
  plainTable,
  targetsTable,
  threadsTable,
} from './report.ts';
import { againstPeers, cpuAgainstPeers, onBackends, onThreads, type Row, withHostTime } from './rows.ts';
import { measuredOn } from './words.ts';

const DOCS = join(import.meta.dirname, '../../docs');
const COMMAND = join(import.meta.dirname, '../../dist/cli.js');

function record(suite: string, text: string): void {
  const path = join(DOCS, 'performance.md');
  const section = new RegExp(`(?<=<!-- ${suite} -->\n).*(?=<!-- /${suite} -->)`, 's');
  writeFileSync(
    path,
    readFileSync(path, 'utf8').replace(section, () => `${text}\n`),
  );
  console.log(text);
}

function recordRows(suite: string, rows: Row[], tabulate: (rows: Row[]) => string): void {
  record(suite, `${tabulate(rows)}\n\n${measuredOn(...factsOf(rows))}`);
}

function check(): void {
  const { count, wrong } = checkInNode();
  if (wrong.length > 0) throw new Error(`these differ from the reference: ${wrong.join('; ')}`);
  console.log(`${count} checks against the reference pass on both backends`);
}

async function peers(jobs: Job[]): Promise<void> {
  installPeers();
  const rows: Row[] = [];
  for (const job of jobs) rows.push(await againstPeers(job));
  recordRows('peers', rows, peersTables);
  writeFileSync(join(DOCS, 'performance.svg'), chart(rows));
}

const RUNS: Record<string, () => unknown> = {
  check,
  defaults: () => recordRows('defaults', SUITES.defaults.map(cpuAgainstPeers), defaultsTable),
  peers: () => peers(SUITES.peers),
  threads: () => recordRows('threads', SUITES.threads.map(onThreads), threadsTable),
  maps: () => {
    installPeers();
    recordRows('maps', SUITES.maps.map(cpuAgainstPeers), targetsTable);
  },
  calls: () => recordRows('calls', SUITES.calls.map(cpuAgainstPeers), targetsTable),
  host: () => recordRows('host', SUITES.host.map(withHostTime), hostTable),
  cliffs: () => recordRows('cliffs', SUITES.cliffs.map(onBackends), cliffsTable),
  growth: () => recordRows('growth', SUITES.growth.map(onBackends), growthTable),
  linkages: () => recordRows('linkages', SUITES.linkages.map(onBackends), plainTable),
  methods: () => recordRows('methods', SUITES.methods.map(onBackends), plainTable),
  files: () => record('files', filesTable(COMMAND)),
  batch: () => record('batch', batchTable(COMMAND)),
};

const QUALITY = 'quality=';
const all = Object.keys(RUNS);
const asked = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = asked.find((name) => !all.includes(name) && !name.startsWith(QUALITY));
if (unknown)
  throw new Error(`there is no suite "${unknown}"; there are ${all.join(', ')} and ${QUALITY}FOLDER`);
for (const name of asked) {
  const folder = name.slice(QUALITY.length);
  if (!name.startsWith(QUALITY)) await RUNS[name]();
  else if (isRealFolder(folder)) record('real', await realTable(folder));
  else record('quality', await qualityTable(folder));
}
