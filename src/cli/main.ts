#!/usr/bin/env node
import { onStreamError, run } from './run.ts';

for (const stream of [process.stdout, process.stderr]) stream.on('error', onStreamError);

// A limit on file size should fail that write, and not end the process.
process.on('SIGXFSZ', () => {});

await run(process.argv.slice(2));
