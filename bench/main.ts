/** `npm run bench [-- SUITE... quality=FOLDER]`: prints the suites' tables, and rewrites those that docs/performance.md has. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { batchTable } from './batch.ts';
import { chart } from './chart.ts';
import { checkInNode, installPeers } from './contestants.ts';
import { filesTable } from './files.ts';
import { SUITES } from './jobs.ts';
import { qualityTable } from './quality.ts';
import { isRealFolder, realTable } from './real.ts';
import {
  backendsTable,
  cliffsTable,
  factsOf,
  growthTable,
  hostTable,
  peersTable,
  plainTable,
  threadsTable,
} from './report.ts';
import { cpuAgainstPeers, inNodeAndChrome, onBackends, onThreads, type Row, withHostTime } from './rows.ts';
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

function peers(): void {
  installPeers();
  const rows = SUITES.peers.map(cpuAgainstPeers);
  recordRows('peers', rows, peersTable);
  writeFileSync(join(DOCS, 'performance.svg'), chart(rows));
}

async function backends(): Promise<void> {
  const rows: Row[] = [];
  for (const job of SUITES.backends) rows.push(await inNodeAndChrome(job));
  recordRows('backends', rows, backendsTable);
}

const RUNS: Record<string, () => unknown> = {
  check,
  peers,
  backends,
  threads: () => recordRows('threads', SUITES.threads.map(onThreads), threadsTable),
  calls: () => recordRows('calls', SUITES.calls.map(cpuAgainstPeers), peersTable),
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
